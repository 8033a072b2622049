#include "base/csv.h"
#include "base/list.h"

/* "LINE:cell|cell" for each row, with "!" after a broken one. */
static char *rows_of(const char *text)
{
    g_autoptr(GPtrArray) rows = csv_parse(text);
    GString *shown = g_string_new(NULL);
    EACH (const CsvRow, row, rows) {
        g_autofree char *cells = list_join(row->cells, "|");
        g_string_append_printf(shown, "%s%d:%s%s", shown->len ? " " : "", row->line, cells,
                               row->broken ? "!" : "");
    }
    return g_string_free(shown, FALSE);
}

static void test_reading(void)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"a,b\n\n,\nc, d \n", "1:a|b 4:c|d"},
        {"a;b\nc,d;e", "1:a|b 2:c,d|e"},
        {"a,b\nc;d,e", "1:a|b 2:c;d|e"},
        {"a\t\tb", "1:a||b"},
        {"sep=;\na,b;c\nd,e", "2:a,b|c 3:d,e"},
        {"a, \"b,\"\"c\"\"\nd\"\ne,f", "1:a|b,\"c\"\nd 3:e|f"},
        {"\"Ada, E\" <a@example.org>,b", "1:\"Ada, E\" <a@example.org>|b"},
        {"a,\"b\nc,\"d\"\ne,\"f", "1:a! 2:c|d 3:e!"},
        {"\xC2\xA0x \xC2\xA0y\xC2\xA0", "1:x  y"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *rows = rows_of(cases[i][0]);
        g_assert_cmpstr(rows, ==, cases[i][1]);
    }
}

static void test_formulas(void)
{
    const char *cells[] = {"=1+1", "+a", "-b", "@c", "'=d", "'e", "f;=g", "\"", NULL};
    g_autoptr(GString) out = g_string_new(NULL);
    csv_append_row(out, cells, G_N_ELEMENTS(cells));
    g_assert_cmpstr(out->str, ==, "'=1+1,'+a,'-b,'@c,''=d,'e,\"f;=g\",\"\"\"\",\r\n");
    g_autofree char *rows = rows_of(g_strchomp(out->str));
    g_assert_cmpstr(rows, ==, "1:=1+1|+a|-b|@c|'=d|'e|f;=g|\"|");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/csv/rows keep their lines, and a broken one spoils no other", test_reading);
    g_test_add_func("/csv/no cell becomes a formula, and each reads back", test_formulas);
    return g_test_run();
}
