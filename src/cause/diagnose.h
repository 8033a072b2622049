/* Finds the causes in a build log. Nothing in this folder does I/O, apart from one warning. */
#pragma once

#include "cause/trace.h"
#include "model/cause.h"

/* Raise this with any change that alters a result: stored reports are then read again. */
#define DIAGNOSE_VERSION 5

/* Returns the causes (Cause *) in `log`, the main one first. There is always at least one: if the
 * log does not show why, it has KIND_UNKNOWN and says so.
 *
 * `log` is a report's excerpt, with a "Step N (NAME) failure: STATE" line above each section, or
 * a bare log of any size; any bytes will do. `rules` holds CauseRule *, or is NULL. The ids are
 * left for cause_assign_id. Time is linear in `length`. */
GPtrArray *diagnose_log(const char *log, gsize length, const GPtrArray *rules);

/* The same, and adds each match (TraceMatch *) to `trace`, unless that is NULL. */
GPtrArray *diagnose_with_trace(const char *log, gsize length, const GPtrArray *rules,
                               GPtrArray *trace);
