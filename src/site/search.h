/* The search page and its index. The index is scripts, since a page that is opened from disk may
 * load those but no other data. There is one for each month, so old ones stay as they are. */
#pragma once

#include "site/parts.h"

gboolean search_write(Site *site, GError **error);
