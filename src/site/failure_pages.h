/* A page for each failure that came more than once, with its history for a bug report; and the
 * table of the recurring ones. */
#pragma once

#include "site/parts.h"

/* For an id that newer rules have changed, this writes a redirect. */
gboolean failure_pages_write(Site *site, const char *id, GError **error);

gboolean failure_pages_write_list(Site *site, GError **error);
