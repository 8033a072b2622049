/* The one table of settings. It drives reading, defaults, freeing and `init`. */
#pragma once

#include <glib.h>

typedef enum {
    VALUE_TEXT,       /* char * */
    VALUE_VERBATIM,   /* char *, which may hold # and ; */
    VALUE_WORD,       /* char *, without spaces or a leading @ */
    VALUE_REPOSITORY, /* char *, "owner/name" */
    VALUE_PATH,       /* char * */
    VALUE_ADDRESS,    /* char *, with or without a name */
    VALUE_URL,        /* char *, with one of the schemes in `choices` */
    VALUE_LOCATION,   /* char *, such a URL or a path */
    VALUE_URL_LIST,   /* char * */
    VALUE_MOMENT,     /* char *, for moment_parse */
    VALUE_CHOICE,     /* int, an index into `choices` */
    VALUE_CLOCK,      /* int */
    VALUE_COUNT,      /* int */
    VALUE_SPAN,       /* gint64 */
    VALUE_SIZE,       /* gint64 */
    VALUE_ZONE,       /* GTimeZone * */
    VALUE_REGEX,      /* Pattern * */
} ValueType;

typedef struct {
    const char *section;
    const char *key;
    ValueType type;
    gsize offset; /* into SourceConfig for [source], CauseRule for [rule], else Config */
    const char *help;
    const char *fallback; /* the default, as it would be typed */
    const char *example;  /* what `init` shows where there is no default */
    const char *const *choices;
    gint64 minimum; /* of a count, span or size; 0 allows "off" */
} Setting;

/* Grouped by section; ends with a NULL key. */
extern const Setting setting_table[];

/* NULL-terminated. */
extern const char *const setting_sections[];

const Setting *setting_find(const char *section, const char *key);

/* Whether the section takes a name and may come many times. */
gboolean setting_section_is_named(const char *section);

/* The commented config that `init` writes. It is valid as it stands, and contacts no host. */
char *setting_sample_config(void);
