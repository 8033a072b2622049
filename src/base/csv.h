/* CSV as spreadsheets read and save it. */
#pragma once

#include <glib.h>

/* Appends one row with a CRLF. A NULL cell is empty. A cell that a spreadsheet would take for a
 * formula gets an apostrophe in front, which csv_parse takes off again. */
void csv_append_row(GString *out, const char *const *cells, gsize count);

typedef struct {
    int line;         /* on which the row starts, from 1 */
    GPtrArray *cells; /* char *, trimmed */
    gboolean broken;  /* a quote is not closed; the row is then only the start of its line */
} CsvRow;

/* The rows of `text`, as text_decode gives it, without the empty ones: CsvRow *. A first line
 * "sep=X" names the separator; otherwise it is the tab, semicolon, comma or bar that most lines
 * have. */
GPtrArray *csv_parse(const char *text);
