/* What a mail's writer typed, apart from what they quote or sign with. */
#pragma once

#include "mail/body.h"

/* The first lines, as char *, each from unquoted_text_plain. One empty line stands for any gap.
 * Reads the HTML if there is no text. */
GPtrArray *unquoted_text_lines(const MailBody *body);

/* One trimmed line, with the quotes, dashes and spaces that mail programs prettify put back. */
char *unquoted_text_plain(const char *line);
