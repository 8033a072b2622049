/* Undoes what mail gateways do to links. */
#pragma once

#include <glib.h>

/* Returns `text` with each link that holds another replaced by that one, through several layers.
 * Returns NULL unless one of them leads to a PR, a commit or a build: a log may hold such links of
 * its own, and they stay as they are in a mail that no gateway has changed. */
char *rewritten_link_restore_all(const char *text);
