/* Templates that see the same kind of model form a family. Its variables are those that its
 * built-in templates use, and a few more that are listed here. */
#pragma once

typedef enum {
    FAMILY_SITE,
    FAMILY_SUBSCRIBE,
    FAMILY_STATUS,
    FAMILY_EXPLAIN,
    FAMILY_DIGEST, /* also alerts and "show", which share its model of an incident */
    FAMILY_COUNT,
} FamilyId;

typedef struct {
    const char *prefix;    /* of its templates' names */
    const char *variables; /* that the docs offer and no built-in template uses, between spaces */
} Family;

extern const Family families[FAMILY_COUNT];

/* `name` is a path below the folder of templates. */
FamilyId families_find(const char *name);
