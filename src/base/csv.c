#include "base/csv.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define SEPARATORS "\t;,|" /* the least likely to be a cell's own text first */

/* Whether a spreadsheet would take `cell` for a formula. Leading apostrophes are skipped, so that
 * csv_parse can always remove the one that was added. */
static gboolean needs_guard(const char *cell)
{
    cell += strspn(cell, "'");
    const char *first = cell + strspn(cell, " \n");
    return *first && strchr("=+-@\t\r", *first);
}

static void append_cell(GString *out, const char *cell)
{
    /* Every separator is quoted, as a spreadsheet splits at the one of its own locale. */
    const char *quote = strpbrk(cell, SEPARATORS "\"\r\n") ? "\"" : "";
    g_autoptr(GString) escaped = g_string_new(cell);
    g_string_replace(escaped, "\"", "\"\"", 0);
    g_string_append_printf(out, "%s%s%s%s", quote, needs_guard(cell) ? "'" : "", escaped->str,
                           quote);
}

void csv_append_row(GString *out, const char *const *cells, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        append_cell(out, cells[i] ? cells[i] : "");
    }
    g_string_append(out, "\r\n");
}

static int lines_with(const char *text, char separator)
{
    int lines = 0;
    gboolean quoted = FALSE, counted = FALSE;
    for (const char *at = text; *at; at++) {
        if (*at == '\n') {
            quoted = counted = FALSE;
        } else if (*at == '"') {
            quoted = !quoted;
        } else if (*at == separator && !quoted && !counted) {
            counted = TRUE;
            lines++;
        }
    }
    return lines;
}

static char likeliest_separator(const char *text)
{
    char best = ',';
    int most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        int lines = lines_with(text, *separator);
        if (lines > most) {
            best = *separator;
            most = lines;
        }
    }
    return best;
}

/* Each reader returns where the cell ends: at a separator, a line end or the NUL. */
static const char *read_plain(const char *at, char separator, GString *cell)
{
    gsize length = strcspn(at, (const char[]){separator, '\n', '\0'});
    g_string_append_len(cell, at, (gssize)length);
    return at + length;
}

/* NULL if the quote is not closed. */
static const char *read_quoted(const char *quote, char separator, GString *cell)
{
    const char *at = quote + 1;
    for (; *at && (*at != '"' || at[1] == '"'); at += *at == '"' ? 2 : 1)
        g_string_append_c(cell, *at);
    if (!*at)
        return NULL;
    const char *end = at + 1 + strspn(at + 1, separator == ' ' ? "" : " ");
    if (!*end || *end == separator || *end == '\n')
        return end;
    /* On a later line, that quote opens another row's cell. On this one, the two are part of the
     * text, as in "Ada Example" <ada@example.org>. */
    if (strchr(cell->str, '\n'))
        return NULL;
    g_string_truncate(cell, 0);
    g_string_append_len(cell, quote, end - quote);
    return read_plain(end, separator, cell);
}

static char *unguarded(const char *cell)
{
    return g_strstrip(text_clean(cell + (*cell == '\'' && needs_guard(cell)), -1));
}

/* Returns the end of the row's last line. */
static const char *read_row(const char *start, char separator, CsvRow *row)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    for (const char *at = start;; at++) {
        const char *first = at + strspn(at, separator == ' ' ? "" : " ");
        g_string_truncate(cell, 0);
        at = *first == '"' ? read_quoted(first, separator, cell)
                           : read_plain(first, separator, cell);
        if (!at) {
            row->broken = TRUE;
            return strchrnul(first, '\n');
        }
        g_ptr_array_add(row->cells, unguarded(cell->str));
        if (*at != separator)
            return at;
    }
}

static gboolean is_empty(const CsvRow *row)
{
    EACH (const char, cell, row->cells)
        if (*cell)
            return FALSE;
    return !row->broken;
}

static void row_free(CsvRow *row)
{
    g_ptr_array_unref(row->cells);
    g_free(row);
}

GPtrArray *csv_parse(const char *text)
{
    static Pattern declaration = PATTERN("(?i)^\"?sep=([\\t -!#-~])\"?[,;\\t ]*(?:\\n|\\z)");
    g_autofree char *declared = pattern_capture(&declaration, text, 1);
    const char separator = (char)(declared ? *declared : likeliest_separator(text));
    GPtrArray *rows = list_new(row_free);
    int line = 1;
    for (const char *at = declared ? strchrnul(text, '\n') : text; *at;) {
        CsvRow *row = g_new(CsvRow, 1);
        *row = (CsvRow){line, list_new(g_free), FALSE};
        const char *end = read_row(at, separator, row);
        for (end += *end == '\n'; at < end; at++)
            line += *at == '\n';
        if (is_empty(row))
            row_free(row);
        else
            g_ptr_array_add(rows, row);
    }
    return rows;
}
