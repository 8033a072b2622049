/* Chooses the pages to write. */
#pragma once

#include "site/page.h"

#define UPDATE_ALL ((gint64)-1)

/* Writes the pages that the revisions above `after` concern, and the front page. */
gboolean page_update_all(Site *site, gint64 after, GError **error);
