/* The builds that are still running or have yet to be looked at, and the state of each builder. */
#pragma once

#include "model/build.h"
#include "store/store.h"

/* Stores the build in the place of any with its id. */
void builds_put(Store *store, const Build *build);
void builds_remove(Store *store, gint64 id);
void builds_remove_older(Store *store, gint64 started);

/* The ids (gint64) of the running builds up to `last`. */
GArray *builds_running(Store *store, gint64 last);

/* Build *, in the order in which they started. */
GPtrArray *builds_of_builder(Store *store, gint64 builder_id);

/* Returns the builder's state, which is added if it is new. */
BuilderState *builds_get_state(Store *store, const char *name);
BuilderState *builds_find_state(Store *store, const char *name); /* NULL if there is none */
void builds_put_state(Store *store, const BuilderState *state);
void builds_remove_state(Store *store, const char *name);

/* All of them, as BuilderState *, by name. */
GPtrArray *builds_states(Store *store);
