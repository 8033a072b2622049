/* Parses a Mustache template into a tree of tags. */
#pragma once

#include <glib.h>

typedef enum { TAG_TEXT, TAG_ESCAPED, TAG_RAW, TAG_SECTION, TAG_INVERTED, TAG_PARTIAL } TagType;

typedef struct {
    TagType type;
    int line;
    char *text; /* the text itself, or the tag's name */
    gsize length;
    char **path;         /* the name, split at dots; empty for "." */
    char *indent;        /* of a partial that stands alone on its line */
    GPtrArray *children; /* Tag *, of a section */
} Tag;

/* Tag *. Fails with ERROR_CONFIG as "PLACE:LINE: ...". */
GPtrArray *parse_template(const char *source, const char *place, GError **error);
