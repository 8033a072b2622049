/* Keeps text from being read as markup. */
#pragma once

#include <glib.h>

typedef enum { ESCAPE_NONE, ESCAPE_HTML, ESCAPE_MARKDOWN } Escape;

void escape_append(GString *out, const char *text, Escape escape);
