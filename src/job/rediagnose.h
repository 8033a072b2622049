/* Gives stored reports their causes, and keeps those in step with the rules. */
#pragma once

#include "model/parsed_mail.h"
#include "store/context.h"

/* Cause *, with ids. */
GPtrArray *analysis_causes(const Config *config, const Report *report, const char *log,
                           gsize length);

/* Stores the causes of a report that has its serial and its log: those in the excerpt or, where
 * that shows none, those in the kept part of its full log. Call it inside a transaction. */
void analysis_store_causes(const Context *context, const Report *report);

/* Files a finding, with its causes. A report from a Buildbot that `source` (may be NULL) does not
 * trust is set aside. Returns whether the store did not have it. Call it inside a transaction. */
gboolean analysis_file(const Context *context, ParsedMail *parsed, const SourceConfig *source);

/* Reads every kept mail again if the rules, built-in or configured, have changed since. */
gboolean rediagnose_if_rules_changed(const Context *context, GError **error);
