/* Reads one of Buildbot's collections onwards from a cursor, in the order of its ids. */
#pragma once

#include "buildbot/poll.h"
#include "store/watch_cursors.h"

typedef struct {
    const char *collection;
    const char *id;         /* the name of that field */
    const char *parameters; /* appended to each request for a page */
    /* Appended instead, if even the shortest page is too large. May be NULL. */
    const char *sparing_parameters;
    int page;
    int overlap;  /* how many ids up to the cursor are read again; at least 1 */
    gint64 reach; /* how long before the wanted time reading starts */

    /* When the item came about; not above 0 if it does not say. */
    gint64 (*time_of)(const cJSON *item);
    /* Returns FALSE if Buildbot would not give such an item. */
    gboolean (*save)(const Context *context, const cJSON *item);
} StreamType;

/* Reads to the end, and saves each page in one transaction with `cursors`, of which `cursor` is a
 * part. If the cursor's item is gone, as after a reset, it starts again from that item's time. */
gboolean stream_read(const Poller *poller, const StreamType *type, WatchCursors *cursors,
                     StreamCursor *cursor, GError **error);
