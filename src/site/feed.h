/* Atom feeds of the newest failures. */
#pragma once

#include "site/parts.h"

/* The length of a builder's or an author's feed. */
#define FEED_ITEMS 20

/* Writes the last `most` failures among `rows` (SiteRow *, newest first). `page` is what the feed
 * belongs to. */
gboolean feed_write(Site *site, const char *path, const char *page, const char *title,
                    const GPtrArray *rows, guint most, GError **error);
