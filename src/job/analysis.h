/* Gives stored reports their causes, and keeps those in step with the rules. */
#pragma once

#include "job/job.h"
#include "model/finding.h"

/* Cause *, with ids. */
GPtrArray *analysis_causes(const Config *config, const Report *report, const char *log,
                           gsize length);

/* Stores the causes of a report that has its serial and its log: those in the excerpt or, where
 * that shows none, those in the kept part of its full log. Call it inside a transaction. */
void analysis_store_causes(const Job *job, const Report *report);

/* Files a finding, with its causes. A report from a Buildbot that `source` (may be NULL) does not
 * trust is set aside. Returns whether the store did not have it. Call it inside a transaction. */
gboolean analysis_file(const Job *job, Finding *finding, const SourceConfig *source);

/* Reads every kept mail again if the rules, built-in or configured, have changed since. */
gboolean analysis_catch_up(const Job *job, GError **error);
