/* Writes the derived table `failures`. */
#pragma once

#include "model/judged_cause.h"
#include "store/store.h"

/* Gets the causes (const JudgedCause *) of the reports on one PR, of one batch, or of one other
 * report with no PR. Returns Filing *. */
typedef GPtrArray *(*ReportFiler)(const char *pull, gboolean is_batch, const GPtrArray *causes);

/* Files the reports that have a DIRTY_REPORT mark and the others on their PRs, and removes the
 * marks. A report is left out until all of its causes have been judged. */
void failures_update(Store *store, ReportFiler file);
