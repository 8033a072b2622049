/* Files reports under PRs, once all their causes have been judged. */
#pragma once

#include "model/judged_cause.h"

/* Both take lists of const JudgedCause *, each report's main cause first, and return Filing *. */

/* For one batch: its most urgent cause, and each breakage that those before it do not explain. */
GPtrArray *filing_of_batch(const GPtrArray *causes);

/* For the reports on the PR `pull`, by time, or for one report with no PR. A report that shows
 * another change's breakage is filed under that change too. */
GPtrArray *filing_of_pull(const char *pull, const GPtrArray *causes);
