/* The path of each page, relative to the site's root. Mailed digests link to these, so they never
 * change. Each is plain ASCII, and safe as a file name and in a URL. */
#pragma once

#include "model/pull.h"

/* "day/2026-03-03.html" */
char *site_path_day(gint64 moment, GTimeZone *zone);

/* "pr/300412.html", or "pr/NAME-12.html" in another repository; number 0 gives "pr/none.html". */
char *site_path_pull(const Pull *pull);

/* "pr/none-2026-03-03.html": the builds of that day that have no PR. */
char *site_path_no_pull(gint64 moment, GTimeZone *zone);

/* "NAME-5100": a report's anchor in either of those. */
char *site_path_anchor(const char *builder, gint64 number);

/* "builder/NAME.xml" */
char *site_path_builder_feed(const char *name);

/* "builder/NAME.html" */
char *site_path_builder(const char *name);

/* "author/NAME.html" and "author/NAME.xml" */
char *site_path_author(const char *name);
char *site_path_author_feed(const char *name);

/* "incident/ID.html" */
char *site_path_incident(const char *id);

/* "failure/ID.html" */
char *site_path_failure(const char *id);
