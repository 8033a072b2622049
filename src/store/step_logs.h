/* The kept logs of failed steps, and what the rules found in them. */
#pragma once

#include "model/build.h"
#include "store/store.h"

/* Sets the log's key. `builder` is a BuilderState's, and `time` the end of the build. */
void step_logs_add(Store *store, gint64 builder, StepLog *log, GBytes *kept, gint64 time);

/* Records that a build which ended at `time` shares the log. */
void step_logs_share(Store *store, const StepLog *log, gint64 time);

/* NULL if it is gone. */
StepLog *step_logs_get(Store *store, gint64 key);

/* The kept text, and its builder's name if that is wanted. NULL if it is gone. */
GBytes *step_logs_text(Store *store, gint64 key, char **builder);

/* The next key after `key`; 0 at the end. */
gint64 step_logs_next(Store *store, gint64 key);

/* Replaces what was found in a stored log. */
void step_logs_put_symptoms(Store *store, const StepLog *log);

/* Deletes those that no build from `horizon` on has. */
void step_logs_prune(Store *store, gint64 horizon);
