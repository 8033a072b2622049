/* How far each source has been read, and how that went. */
#pragma once

#include "store/store.h"

/* Times are 0 for "never". */
typedef struct {
    char *cursor; /* NULL: from the start */
    gint64 first_try;
    gint64 last_read;
    gint64 last_report; /* when it last brought one */
    char *problem;      /* of the last try; NULL if that went well */
} SourceState;

void cursors_state_clear(SourceState *state);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceState, cursors_state_clear)

/* A source whose URL has changed is a new one. */
SourceState cursors_get(Store *store, const char *name, const char *url);
void cursors_put(Store *store, const char *name, const char *url, const SourceState *state);
