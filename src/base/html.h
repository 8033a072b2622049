/* Reads HTML with libxml2, which fetches nothing. Broken markup gives what can be read of it, and
 * so does markup that is nested too deeply or has too many different names. */
#pragma once

#include <glib.h>

/* Returns the text that a browser would show for `html`, which is UTF-8, without its block
 * quotes. */
char *html_to_text(const char *html);

/* The same, with " <TARGET>" behind each link that does not show its target. */
char *html_to_text_with_links(const char *html);

/* Returns the targets of the links in `html`, as they are written there. */
GStrv html_links(const char *html);
