/* A page for each day, and the list of them. */
#pragma once

#include "site/parts.h"

/* Keeps the models of the week's days. A page is written later, because it links to days of other
 * weeks. */
void day_pages_prepare(Site *site, const Segment *segment, const Window *week);

/* Marks the days before and after the stale ones as stale too. */
void day_pages_mark_neighbours(Site *site);

gboolean day_pages_write(Site *site, const char *day, GError **error);
gboolean day_pages_write_list(Site *site, GError **error);
