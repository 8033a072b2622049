/* Reads what follows "subscribe" or "unsubscribe" in a mail, as people type it. No I/O.
 *
 *   --author ada --kind=link        author: Ada Example, weekly
 *   me to builder a or b please     rule 2 */
#pragma once

#include "subscribe/change.h"

/* Fills in `change`, whose `removes` is set already, and adds to `addresses` (char *) those named
 * outside a filter. Tokens are passed over. Fails with ERROR_USAGE, naming the word. */
gboolean command_arguments_parse(const char *text, Change *change, GPtrArray *addresses,
                                 GError **error);

/* Whether `next` goes on with the terms in `text`, and so is not a new sentence. Across a `gap`,
 * only what cannot be prose does. */
gboolean command_arguments_continue(const char *text, const char *next, gboolean gap);
