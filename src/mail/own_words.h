/* What a mail's writer typed, apart from what they quote or sign with. */
#pragma once

#include "mail/letter.h"

/* The first lines, as char *, each from own_words_plain. One empty line stands for any gap. Reads
 * the HTML if there is no text. */
GPtrArray *own_words_of(const Letter *letter);

/* One trimmed line, with the quotes, dashes and spaces that mail programs prettify put back. */
char *own_words_plain(const char *line);
