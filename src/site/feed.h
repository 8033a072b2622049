/* Atom feeds, with an entry for each failure. */
#pragma once

#include "site/parts.h"

/* The newest failures among `entries`. `page` is the path of the page that the feed goes with. */
gboolean feed_write(Site *site, const char *path, const char *page, const char *title,
                    const GPtrArray *entries, guint most, GError **error);
