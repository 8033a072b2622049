#include "base/html.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/address.h"
#include "model/report.h"
#include "model/token.h"

#include <gmime/gmime.h>
#include <string.h>

typedef const char *const Pair[2];

static void check_pairs(const Pair *cases, gsize count, char *(*convert)(const char *))
{
    for (gsize i = 0; i < count; i++) {
        g_autofree char *result = convert(cases[i][0]);
        g_assert_cmpstr(result, ==, cases[i][1]);
    }
}

static void cleaning_leaves_only_visible_text(void)
{
    static const Pair cases[] = {
        {"\033[1;31mred\033[0m", "red"},
        {"a\033]0;title\ab", "ab"},
        {" a\r\n\tb\b ", "a b"},
        {"caf\xE9!", "caf\xEF\xBF\xBD!"},
        {"a\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC z", "a z"},
        {"cut\033[", "cut"},
        {"\xC2\xA0"
         "8:30\xE2\x80\xAFPM\xC2\xA0",
         "8:30 PM"},
    };
    check_pairs(cases, G_N_ELEMENTS(cases), text_one_line);
}

static void a_nul_in_a_file_loses_nothing(void)
{
    static const char bytes[] = "caf\xC3\xA9\0\r\nmore\r";
    g_autofree char *text = text_decode(bytes, sizeof bytes - 1, NULL);
    g_assert_cmpstr(text, ==, "café\nmore\n");
}

static void the_declared_charset_decides(void)
{
    static const char *const cases[][3] = {
        /* The first two are also valid UTF-8. */
        {"\xC4\xBF\xC2\xBC", "gb2312", "目录"},
        {"\xC3\xA5", "euc-kr", "책"},
        {"caf\xC3\xA9", "us-ascii", "café"},
        {"\xC3\xA9 \xC3", "UTF-8", "é \xEF\xBF\xBD"},
        {"\xEF\xBB\xBF\xC3\xA9", NULL, "é"},
        {"\xFF\xFE\xEE\x76", "utf-16", "目"},
        {"\xFE\xFF\x76\xEE", "utf-16", "目"},
        {"\x93\xE9\x94", "windows-1252", "“é”"},
        {"caf\xC3\xA9", NULL, "café"},
        {"caf\xC3\xA9", "unknown", "café"},
        {"caf\xC3\xA9 \xE9", NULL, "café \xEF\xBF\xBD"},
        {"a\r\r\nb\r\rc", NULL, "a\nb\n\nc"},
        {"", "gb2312", ""},
        {"", NULL, ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = text_decode(cases[i][0], strlen(cases[i][0]), cases[i][1]);
        g_assert_cmpstr(text, ==, cases[i][2]);
    }
}

static void html_reads_as_a_browser_shows_it(void)
{
    static const Pair cases[] = {
        {"<div>Jos&eacute;\n <b>&#x141;</b> <i>&lt;3</i></div><div>a<br>b</div>",
         "José Ł <3\na\nb\n"},
        {"<meta charset=koi8-r><script>a<b</script><pre>é  \033[1mx\n y</pre>", "é  x\n y\n"},
        {"", ""},
    };
    check_pairs(cases, G_N_ELEMENTS(cases), html_to_text);
}

/* The parser gets its input in pieces, which may end anywhere. */
static void long_html_is_read_whole(void)
{
    g_autoptr(GString) html = g_string_new("<img src=\"data:");
    g_autoptr(GString) expected = g_string_new(NULL);
    g_string_append_printf(html, "%0300000d\"><!-- %0100000d --><style>%0100000d</style>", 0, 0, 0);
    for (int i = 0; i < 20000; i++) {
        int width = g_test_rand_int_range(1, i % 100 ? 40 : 5000);
        g_string_append_printf(
            html, "<div class=x>é%0*d&lt;目<!-- c --><a href='/%d&amp;'>🐧</a></div>", width, i, i);
        g_string_append_printf(expected, "é%0*d<目🐧 </%d&>\n", width, i, i);
    }
    g_autofree char *text = html_to_text_with_links(html->str);
    g_assert_true(g_str_equal(text, expected->str));
}

static void wildcards_match_whole_values_in_any_case(void)
{
    g_assert_true(text_matches("CLANG-*-fast", "clang-x86-Fast"));
    g_assert_true(text_matches("chlo?*", "CHLOÉ"));
    g_assert_true(text_matches("ŁUCJA", "łucja"));
    g_assert_false(text_matches("clang", "clang-x86"));
    g_assert_false(text_matches("*", NULL));
    g_assert_false(text_matches("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b",
                                "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}

static char *parse_address(const char *text)
{
    return address_parse(text, NULL);
}

static void addresses_are_plain_or_refused(void)
{
    static const Pair cases[] = {
        {"Ada Example <Ada+ci@Example.org>", "ada+ci@example.org"},
        {" o'test@localhost ", "o'test@localhost"},
        {"ada@bücher.example.org", "ada@xn--bcher-kva.example.org"},
        {"ada@example.org\nBcc: bo@example.org", NULL},
        {"ada@example.org\n", NULL},
        {"-oQ@example.org", NULL},
        {"ada@example.org, bo@example.org", NULL},
        {"ada..x@example.org", NULL},
        {"ada", NULL},
    };
    check_pairs(cases, G_N_ELEMENTS(cases), parse_address);
}

static void a_buildbot_has_one_spelling(void)
{
    static const Pair cases[] = {
        {"https://ci.example.org/bb/#/builders/1/builds/2", "ci.example.org/bb/"},
        {"http://CI.example.org:80/bb#builders/1/builds/2", "ci.example.org/bb/"},
        {"https://ci.example.org/bb/builders/a/builds/2", "ci.example.org/bb/"},
        {"https://ci.example.org/bb/api/v2/", "ci.example.org/bb/"},
        {"http://127.0.0.1:8010/#/builders/1/builds/2", "127.0.0.1:8010/"},
        {"http://127.0.0.1:8010", "127.0.0.1:8010/"},
        {"https://ci.example.org/a;b/#/builders/1/builds/2", "ci.example.org/a;b/"},
        {"https://ci.example.org;b/#/builders/1/builds/2", NULL},
        {"javascript:alert(1)", NULL},
    };
    check_pairs(cases, G_N_ELEMENTS(cases), report_master);
}

static void a_token_serves_one_purpose_and_address_for_a_time(void)
{
    const char *ada = "ada@example.org";
    g_autofree char *token = token_sign(&(Token){TOKEN_CONFIRM, 7, 1000, NULL}, ada, "key");
    g_autofree char *shouted = g_ascii_strup(token, -1);
    g_assert_true(token_verify(shouted, TOKEN_CONFIRM, ada, "key", 999));
    g_assert_false(token_verify(token, TOKEN_CONFIRM, ada, "key", 1000));
    g_assert_false(token_verify(token, TOKEN_MANAGE, ada, "key", 0));
    g_assert_false(token_verify(token, TOKEN_CONFIRM, "bo@example.org", "key", 0));
    g_assert_false(token_verify(token, TOKEN_CONFIRM, ada, "other key", 0));
    for (gsize i = 0; i < strlen(token); i++) {
        g_autofree char *changed = g_strdup(token);
        changed[i] = changed[i] == '1' ? '2' : '1';
        g_assert_false(token_verify(changed, TOKEN_CONFIRM, ada, "key", 0));
    }
}

static void patterns_never_split_a_letter(void)
{
    /* The second bytes of these letters are spaces in Latin-1. */
    static Pattern space = PATTERN("\\s");
    g_autoptr(GPtrArray) words = pattern_split(&space, "voilà Åsa ");
    g_autofree char *joined = list_join(words, "|");
    g_assert_cmpstr(joined, ==, "voilà|Åsa|");
}

static void patterns_replace_as_perl_does(void)
{
    static Pattern maybe = PATTERN("(a)?(b*)"), deep = PATTERN("^(?:a|b)*c");
    g_autofree char *replaced = pattern_replace(&maybe, "abbxb", "[\\2\\1]");
    g_assert_cmpstr(replaced, ==, "[bba][]x[b][]");
    g_autofree char *many = g_strnfill(100000, 'a'), *text = g_strconcat(many, "c", NULL);
    g_assert_true(pattern_test(&deep, text));
}

static void a_users_pattern_may_share_a_name(void)
{
    g_autoptr(Pattern) pattern = pattern_new("(?J)(?<test>a+)!|(?<test>b+)!", NULL);
    g_autoptr(Match) match = pattern_match(pattern, "abb!");
    g_autofree char *test = pattern_named_group(match, "test");
    g_assert_cmpstr(test, ==, "bb");
    g_assert_null(pattern_named_group(match, "file"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_mime_init();
    g_test_add_func("/text/cleaning", cleaning_leaves_only_visible_text);
    g_test_add_func("/text/decoding", a_nul_in_a_file_loses_nothing);
    g_test_add_func("/text/charsets", the_declared_charset_decides);
    g_test_add_func("/text/html", html_reads_as_a_browser_shows_it);
    g_test_add_func("/text/long-html", long_html_is_read_whole);
    g_test_add_func("/text/wildcards", wildcards_match_whole_values_in_any_case);
    g_test_add_func("/text/addresses", addresses_are_plain_or_refused);
    g_test_add_func("/text/buildbot-urls", a_buildbot_has_one_spelling);
    g_test_add_func("/text/tokens", a_token_serves_one_purpose_and_address_for_a_time);
    g_test_add_func("/text/pattern-bytes", patterns_never_split_a_letter);
    g_test_add_func("/text/pattern-replace", patterns_replace_as_perl_does);
    g_test_add_func("/text/pattern-names", a_users_pattern_may_share_a_name);
    return g_test_run();
}
