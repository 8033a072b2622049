/* The queries that only the site needs. */
#pragma once

#include "model/report.h"
#include "model/window.h"
#include "store/store.h"

/* The reports in `span` whose mail names no PR. */
GArray *site_reports_without_pull(Store *store, const Window *span);

/* Whether there is a report on this PR of the project. */
gboolean site_reports_has_pull(Store *store, int number);

/* A report before `until` that shows this cause too, and is not on the same PR; 0 if there is
 * none. */
gint64 site_reports_other_report(Store *store, const Report *report, const char *id, gint64 until);

/* A number that changes when a better copy replaces the report's mail, or its log if it has no
 * mail. It reads neither. */
gint64 site_reports_mail_version(Store *store, gint64 serial);

/* The ids (char *) that a report's main cause had under earlier rules. */
GPtrArray *site_reports_former_ids(Store *store, gint64 serial);

/* The reports of a week, and all others on their PRs. */
GArray *site_reports_of_week(Store *store, const Window *week);
