/* Fits lines of text to 78 columns. Templates call these as sections:
 *
 *   wrap     breaks at spaces and indents the rest by two more; a URL is never broken
 *   flow     the same without the extra indent, for paragraphs
 *   command  breaks a shell command between words, with a backslash
 *   clip     cuts a line short */
#pragma once

#include <glib.h>

#define WRAP_COLUMNS 78

/* Whether `name` is one of the layouts above. */
gboolean wrap_is_layout(const char *name);

/* Lays out each line of `text` from `start` on. */
void wrap_apply(GString *text, gsize start, const char *layout);
