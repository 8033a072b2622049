/* The static site. docs/archive.md lists its pages and their templates, and says how it is kept. */
#pragma once

#include "model/filter.h"
#include "model/window.h"
#include "store/context.h"

/* Makes every page, replaces the files whose bytes differ, and removes those of its own that are no
 * longer wanted. `filter` may be NULL. */
gboolean site_export(const Context *context, const char *folder, const Window *window,
                     const Filter *filter, GError **error);

/* Gives the same files as an export of everything, but makes only the pages that have changed since
 * the folder was last written. `folder` is NULL if there is no site. */
gboolean site_keep(const Context *context, const char *folder, GError **error);
