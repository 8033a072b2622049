/* Stores how far Buildbot's builds and changes have been read, and when it must be left alone. */
#pragma once

#include "store/store.h"

typedef struct {
    gint64 id;   /* of the last item that was read; -1 if there is none */
    gint64 time; /* that item's, which tells whether the id still means it */
} StreamCursor;

typedef struct {
    gint64 since; /* builds that ended earlier give no reports; 0 before the first poll */
    StreamCursor builds;
    StreamCursor changes;
    gint64 asked;    /* when the last poll began */
    gint64 answered; /* the same, of the last one that read to the end */
    char *problem;   /* why the last one failed; NULL if it did not */
    int tries;       /* that failed in a row */
} WatchCursors;

void watch_cursors_clear(WatchCursors *cursors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WatchCursors, watch_cursors_clear)

WatchCursors watch_cursors_get(Store *store, const char *master);
void watch_cursors_put(Store *store, const char *master, const WatchCursors *cursors);

/* A time during which Buildbot is not asked. */
typedef struct {
    gint64 since;
    gint64 length;
    char *problem;
} Pause;

/* Returns the last pause if it was stored under this name, and otherwise one of length 0. */
Pause watch_cursors_pause(Store *store, const char *server);
void watch_cursors_put_pause(Store *store, const char *server, const Pause *pause);
