/* Stores how far each source has been read, and its last error. */
#pragma once

#include "store/store.h"

/* Times are 0 for "never". */
typedef struct {
    char *cursor; /* NULL: from the start */
    gint64 first_try;
    gint64 last_read;
    gint64 last_report; /* when it last brought one */
    char *problem;      /* of the last try; NULL if that went well */
    int problem_code;   /* its ErrorCode */
    gint64 last_try;
    gint64 skipped; /* when a run last passed over the source; 0 if it was tried since */
} SourceState;

void cursors_state_clear(SourceState *state);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceState, cursors_state_clear)

/* A source whose URL has changed is a new one. */
SourceState cursors_get(Store *store, const char *name, const char *url);
void cursors_put(Store *store, const char *name, const char *url, const SourceState *state);

/* Returns for how long a source has brought no report, or 0 if that is less than `stale_after` or
 * `stale_after` is 0. */
gint64 cursors_silence(const SourceState *state, gint64 stale_after, gint64 now);

/* Returns `now`, or the earlier time at which a source that `run` has just skipped was last tried.
 * No period that ends after that time is complete. */
gint64 cursors_read_until(Store *store, gint64 now);
