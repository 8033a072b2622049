/* Finds fields in a raw header block, so that GMime decodes only those that we use. */
#pragma once

#include <glib.h>

#define HEADERS_BUCKETS 64

typedef struct Headers {
    const char *bytes;
    gsize length; /* up to the body, with the empty line */
    /* By a hash of a name's first letters: no field of that name starts before this offset. */
    guint32 search_from[HEADERS_BUCKETS];
} Headers;

Headers headers_of(const char *mail, gsize length);

/* The first field of that name as it stands, with its name and its folded lines. If there is none,
 * the result is empty and lies at the end of the headers. */
Headers headers_field(const Headers *headers, const char *name);

/* The value of the first field of that name, unfolded and trimmed but not decoded; NULL if there is
 * none. */
char *headers_raw(const Headers *headers, const char *name);

/* The same with encoded words decoded, as one clean line. */
char *headers_text(const Headers *headers, const char *name);

/* The people in an address field, as Person *. Also reads pipermail's "a at b (Name)". */
GPtrArray *headers_people(const Headers *headers, const char *name);

/* The Date, else the time in the newest Received; 0 if neither is believable. */
gint64 headers_time(const Headers *headers);
