/* A page for each PR, which is where every report lives with its full excerpt. */
#pragma once

#include "site/parts.h"

/* Builds with no PR get a page for each month, and one that lists those. */
gboolean pull_pages_write(Site *site, GError **error);
