/* The writers of the site's pages. Each makes its pages from the store alone, and removes them if
 * there is nothing left to show. */
#pragma once

#include "site/parts.h"

/* These take the name that a revision has. */
gboolean incident_page_write(Site *site, const char *id, GError **error);
gboolean failure_page_write(Site *site, const char *id, GError **error);
gboolean pull_page_write(Site *site, const char *name, GError **error);
gboolean author_page_write(Site *site, const char *key, GError **error);
gboolean builder_page_write(Site *site, const char *name, GError **error);

/* These take the first moment of a day or month. */
gboolean day_page_write(Site *site, gint64 day, GError **error);
gboolean day_page_write_month(Site *site, gint64 month, GError **error);
gboolean pull_page_write_day(Site *site, gint64 day, GError **error);

/* Writes a page of a day or month that has nothing to list. It forwards to the days that its
 * reports have moved to. If there were none, it is removed. */
gboolean day_page_forward(Site *site, const char *path, const Window *span, GError **error);

/* The days that have a report and are next to this one; 0 if there is none. */
gint64 day_page_previous(const Site *site, gint64 day);
gint64 day_page_next(const Site *site, gint64 day);

/* days.html and pr/none.html */
gboolean day_page_write_lists(Site *site, GError **error);

/* The rows of builders.html, with the figures of `recent`. */
cJSON *builder_page_list(Site *site, RowScope recent);

/* Gives every builder a new revision if the last poll has become outdated, or is so no longer. */
void builder_page_note_poll(const Site *site);

/* With `has_news`, also the lists of builders and flakes, and the site's feed. */
gboolean front_page_write(Site *site, gboolean has_news, GError **error);
