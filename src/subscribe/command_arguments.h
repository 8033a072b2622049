/* Reads what follows "subscribe" or "unsubscribe" in a mail, as people type it. No I/O.
 *
 *   --author ada --kind=link        author: Ada Example, weekly
 *   me to builder a or b please     rule 2
 *   author ada with alerts          alerts off */
#pragma once

#include "subscribe/change.h"

/* Fills in `change`, whose `removes` is set already, and adds to `addresses` (char *) those named
 * outside a filter. Tokens are passed over. Fails with ERROR_USAGE, naming the word. */
gboolean command_arguments_parse(const char *text, Change *change, GPtrArray *addresses,
                                 GError **error);

/* Whether the line `next` continues the arguments in `text`, rather than starting a sentence. If an
 * empty line (`gap`) lies between them, it does so only if it cannot be prose. */
gboolean command_arguments_continue(const char *text, const char *next, gboolean gap);
