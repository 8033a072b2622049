/* Mail that was saved without its headers: from the list's web archive, or as a bare body. */
#pragma once

#include <glib.h>

/* Returns the mails in `text` as strings with generated headers, or none if it is not a saved page.
 * `text` is as text_decode gives it. */
GPtrArray *saved_page_to_mails(const char *text, const char *reporter);

gboolean saved_page_is_html(const char *text);
