/* Takes URLs apart, with GUri. Escapes are left as they are. */
#pragma once

#include <glib.h>

/* Returns NULL unless `text` is a URL with a host. */
GUri *url_parse(const char *text);

/* Returns the scheme in lower case if `text` starts with "SCHEME://", and otherwise NULL, as for a
 * path. The rest of `text` may be malformed. The result is borrowed. */
const char *url_scheme(const char *text);

/* Returns `text` without its user and password, for messages and links. */
char *url_without_login(const char *text);
