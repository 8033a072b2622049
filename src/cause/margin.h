/* Finds what a CI system, a wrapper or a mail program has put before every line of a log. */
#pragma once

#include <glib.h>

/* Returns a pointer to `text` after its time stamps, if it has any. */
const char *margin_skip_time(const char *text);

/* The number of blanks and quotation marks (">") that `text` starts with. */
gsize margin_width(const char *text);
