/* A page and a feed for each author of a PR that was reported on. */
#pragma once

#include "site/parts.h"

/* `author` is as segment_author gives it. */
gboolean author_pages_write(Site *site, const char *author, GError **error);
