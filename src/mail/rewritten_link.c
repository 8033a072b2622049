#include "mail/rewritten_link.h"

#include "base/pattern.h"
#include "base/text.h"
#include "base/url.h"

#include <string.h>

#define LAYERS_MAX 8
#define BASE64_URL_DIGITS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_"

/* Returns the first group as it stands, or decoded if its "://" shows that it is encoded. */
static char *from_percent(const Match *match)
{
    char *url = pattern_group(match, 1);
    for (int i = 0; url && i < LAYERS_MAX && !url_scheme(url); i++)
        text_replace(&url, g_uri_unescape_string(url, NULL));
    return url;
}

/* Takes either alphabet, with or without padding. */
static char *decode_base64(const char *digits)
{
    g_autofree char *padded = g_strconcat(digits ? digits : "", "===", NULL);
    padded[strlen(padded) / 4 * 4] = '\0';
    gsize length = 0;
    g_autofree guchar *bytes =
        g_base64_decode(g_strdelimit(g_strdelimit(padded, "-", '+'), "_", '/'), &length);
    return g_utf8_make_valid((const char *)bytes, (gssize)length);
}

static char *from_base64(const Match *match)
{
    g_autofree char *written = pattern_group(match, 1);
    g_autofree char *digits = g_uri_unescape_string(written, NULL);
    return decode_base64(digits);
}

static char *from_proofpoint_v2(const Match *match)
{
    g_autofree char *url = pattern_group(match, 1);
    return g_uri_unescape_string(g_strdelimit(g_strdelimit(url, "-", '%'), "_", '/'), NULL);
}

/* A "*" stands for the next character of the second group, and "**A" for two, "**B" for three and
 * so on. */
static char *from_proofpoint_v3(const Match *match)
{
    static Pattern one_slash = PATTERN("^(https?:/)(?!/)");
    g_autofree char *written = pattern_group(match, 1);
    g_autofree char *digits = pattern_group(match, 2);
    g_autofree char *taken = decode_base64(digits);
    g_autoptr(GString) url = g_string_new(NULL);
    const char *next = taken;
    for (const char *at = written; *at; at++) {
        if (*at != '*') {
            g_string_append_c(url, *at);
            continue;
        }
        const char *digit = at[1] == '*' && at[2] ? strchr(BASE64_URL_DIGITS, at[2]) : NULL;
        gsize count = digit ? strcspn(BASE64_URL_DIGITS, (char[]){*digit, '\0'}) + 2 : 1;
        for (at += digit ? 2 : 0; count > 0 && *next; count--, next = g_utf8_next_char(next))
            g_string_append_unichar(url, g_utf8_get_char(next));
    }
    return pattern_replace(&one_slash, url->str, "\\1/");
}

/* Returns the link that `link` holds, or NULL. The form that starts first is the outermost. */
static char *inner_link(const char *link)
{
    static struct {
        Pattern pattern;
        char *(*decode)(const Match *match);
    } forms[] = {
        {PATTERN("/v3/__(http(?:(?!/v3/__).)+?|http.+)__;([\\w-]*+)"), from_proofpoint_v3},
        {PATTERN("=(https?-3A__[^&]++)"), from_proofpoint_v2},
        {PATTERN("___(http.+)___"), from_percent},
        {PATTERN("(?i)=(https?(?::|%(?:25)*+3A)[^&]++)"), from_percent},
        {PATTERN("(?i)/(https?://.++|https?(?::|%(?:25)*+3A)%[^/?]++)"), from_percent},
        {PATTERN("[=/](aHR0c[\\w+/%-]++)"), from_base64},
    };
    static Pattern valid = PATTERN("^https?://[!-~]++\\z");
    char *inner = NULL;
    const char *first = link + strlen(link);
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(Match) match = pattern_match(&forms[i].pattern, link);
        g_autofree char *decoded = match && match->start < first ? forms[i].decode(match) : NULL;
        if (decoded && pattern_test(&valid, decoded)) {
            text_replace(&inner, g_steal_pointer(&decoded));
            first = match->start;
        }
    }
    return inner;
}

static void restore_link(const Match *match, GString *out, gpointer data)
{
    static Pattern known = PATTERN("/pull/\\d|/commit/[0-9a-f]{7}|builders/[^/]++/builds/\\d");
    g_autofree char *link = pattern_group(match, 1);
    g_autofree char *note = pattern_group(match, 2);
    int layers = 0;
    for (char *inner; layers < LAYERS_MAX && (inner = inner_link(link)); layers++)
        text_replace(&link, inner);
    if (layers && pattern_test(&known, link))
        *(gboolean *)data = TRUE;
    g_string_append(out, link);
    /* Some gateways name the link's host behind it, as " [example.org]". */
    g_autoptr(GUri) uri = layers && note ? url_parse(link) : NULL;
    if (note && !(uri && strstr(note, g_uri_get_host(uri))))
        g_string_append(out, note);
}

/* Nearly all mail fails this test, which costs far less than a look at each link. */
static gboolean may_nest_links(const char *text)
{
    static const char *const starts[] = {"http", "aHR0c" /* the same in base64 */};
    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
        for (const char *at = text; *at && (at = strstr(at + 1, starts[i]));)
            if (at[-1] == '=' || at[-1] == '/' || at[-1] == '_')
                return TRUE;
    return FALSE;
}

char *rewritten_link_restore_all(const char *text)
{
    static Pattern link = PATTERN("(https?://[^][\\s\\x80-\\xFF<>\"`()]{1,8000}(?<![.,:;']))"
                                  "( ?\\[[\\w.-]{1,253}+])?");
    /* The plain text that is made from HTML shows a link and then its target. */
    static Pattern repeated = PATTERN("(https?://[^\\s<>]{1,2000}+) ?<\\1>");
    if (!may_nest_links(text))
        return NULL;
    gboolean any_known = FALSE;
    g_autofree char *restored = pattern_replace_with(&link, text, restore_link, &any_known);
    return any_known ? pattern_replace(&repeated, restored, "\\1") : NULL;
}
