/* Mail that was saved without its headers: from the list's web archive, or as a bare body. */
#pragma once

#include <glib.h>

/* The mails in `text`, which is UTF-8 with LF, as strings with made-up headers. Empty if it is
 * not such a page. */
GPtrArray *saved_page_to_mails(const char *text);

gboolean saved_page_is_html(const char *text);
