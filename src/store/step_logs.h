/* The kept logs of failed steps, and what the rules found in them. */
#pragma once

#include "model/build.h"
#include "store/store.h"

/* Records that a build which ended at `time` has the log. A new log is stored with its text, and
 * gets its key. `builder` is a BuilderState's key. */
void step_logs_put(Store *store, gint64 builder, StepLog *log, gint64 time);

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
