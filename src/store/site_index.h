/* The site's index: a database of what the site was made from, so that a page can be written
 * without judging all of its reports again. It is only a cache, and is a Store with other tables.
 *
 * Each part and file has an owner, which is the name of the segment or page that made it. */
#pragma once

#include "base/cleanup.h"
#include "store/store.h"

/* Opens the index that lies beside `store`; with NULL, a temporary one. `anew` empties it. A
 * failure stays in the result, as with any statement. */
Store *site_index_open(const Store *store, gboolean anew);

void site_index_delete(const Store *store);

/* What the result of judging a segment of reports depends on. */
typedef struct {
    gint64 from, until;   /* it holds for these moments, with `until` left out */
    gint64 commits_until; /* any commit before this may change it */
    GArray *keys;         /* guint32, sorted: hashes of the keys of store/site_changes.h */
} Dependencies;

/* NULL `dependencies` deletes the segment. */
void site_index_put_segment(Store *index, const char *name, const Dependencies *dependencies);

/* The names of the segments that are out of date at `as_of`, or that depend on a commit at
 * `commit_time` or on one of `keys` (guint32). */
GPtrArray *site_index_stale_segments(Store *index, gint64 as_of, gint64 commit_time,
                                     const GArray *keys);

/* A part is a piece of a model that is kept for a later page. */
typedef enum {
    PART_DAY,     /* the model of a day's page, by date */
    PART_OPEN,    /* the open breakages, by author; "" has all */
    PART_FRONT,   /* the model of the front page, under "" */
    PART_DAY_ROW, /* this and the rest are what a list says of one page */
    PART_BUILDER_ROW,
    PART_FLAKE_ROW,
    PART_AUTHOR_ROW,
    PART_NO_PR_ROW,
    PART_SEARCH_MONTH,
} PartKind;

void site_index_put_part(Store *index, const char *owner, PartKind kind, const char *key,
                         const cJSON *part);

/* NULL if there is none. */
cJSON *site_index_part(Store *index, PartKind kind, const char *key);

/* Their keys, in order. With an `owner`, only its own. */
GPtrArray *site_index_part_keys(Store *index, PartKind kind, const char *owner);

/* The key just after or before `key`; NULL if there is none. */
char *site_index_next_key(Store *index, PartKind kind, const char *key, gboolean is_later);

/* Deletes the owner's parts, and leaves its files without an owner. */
void site_index_release(Store *index, const char *owner);

/* `owner` and `fingerprint` may be NULL. */
void site_index_put_file(Store *index, const char *owner, const char *path,
                         const char *fingerprint);
gboolean site_index_has_file(Store *index, const char *path);
gboolean site_index_has_fingerprint(Store *index, const char *path, const char *fingerprint);

/* Deletes the files that have no owner from the index, and returns their paths. */
GPtrArray *site_index_take_unowned(Store *index);

/* Writes the path of each file as a line. */
void site_index_list_files(Store *index, FILE *out);
