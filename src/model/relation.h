/* How closely a change is related to a failure, and the best evidence for that. */
#pragma once

#include <glib.h>

typedef enum {
    RELATION_NONE,
    RELATION_IMPOSSIBLE,   /* it changes nothing that could cause the failure */
    RELATION_PROJECT,      /* it changes code in the subproject `name` */
    RELATION_AUTHOR,       /* its author made some of the test's last changes */
    RELATION_TESTS_WORD,   /* it shares the word `name` with some of those changes */
    RELATION_TITLE_WORD,   /* its title shares the word `name` with what failed */
    RELATION_PATH_WORD,    /* the path of a file that it changes does */
    RELATION_WITH_FOLDER,  /* it changes the folder `name`, which changed with the test's folder */
    RELATION_WITH_TEST,    /* it changes the file `name`, which changed with the test */
    RELATION_NAMED_IN_LOG, /* it names or changes `name`, and so does the log */
    RELATION_CHANGES_FAILED, /* it changes `name`, the failing file or test */
} RelationType;

typedef struct {
    double score;        /* only for comparing changes against one cause */
    gboolean stands_out; /* few unrelated changes would score as high */
    RelationType type;
    char *name;
    int together; /* for evidence from history: in so many */
    int changes;  /* of the last so many changes to the test or its folder */
} Relation;

void relation_free(Relation *relation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relation, relation_free)

Relation *relation_copy(const Relation *relation);

/* The stored form: one line. */
char *relation_to_text(const Relation *relation);
Relation *relation_from_text(const char *text);
