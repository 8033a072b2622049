/* The front page and the site's feed, and the open breakages that they and the authors' pages
 * begin with. */
#pragma once

#include "site/parts.h"

/* Judges the reports that the index knows to be open or red, and keeps their sections. */
gboolean front_page_judge_open(Site *site, GError **error);

/* Writes the feed, and keeps the front page's model. */
gboolean front_page_prepare(Site *site, GError **error);

/* Adds when the sources were last read, so it is called in every run. */
gboolean front_page_write(Site *site, GError **error);
