#include "mail/unquoted_text.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define LINES_MAX 60
#define LINE_MAX_BYTES 4000

char *unquoted_text_plain(const char *line)
{
    static struct {
        Pattern pretty;
        const char *plain;
    } forms[] = {
        {PATTERN("“|”|„|«|»"), "\""},
        {PATTERN("‘|’"), "'"},
        {PATTERN("–|—"), "--"},
        {PATTERN("\\xC2\\xA0|\\xE2\\x80\\xAF|\\xE3\\x80\\x80"), " "},
        {PATTERN("\\xE2\\x80[\\x8B-\\x8F]"), ""}, /* of no width */
    };
    g_autofree char *text = g_strdup(line);
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        text_replace(&text, pattern_replace(&forms[i].pretty, text, forms[i].plain));
    return text_one_line(text);
}

static gboolean append_entity(const GMatchInfo *match, GString *text, G_GNUC_UNUSED gpointer data)
{
    static const char *const names[] = {"lt",    "gt",    "amp",   "quot",  "apos",
                                        "nbsp",  "lsquo", "rsquo", "ldquo", "rdquo",
                                        "ndash", "mdash", NULL};
    static const gunichar characters[] = {'<',  '>',  '&', '"', '\'',   ' ',
                                          '\'', '\'', '"', '"', 0x2013, 0x2014};
    g_autofree char *name = pattern_group(match, 1);
    gboolean hex = g_ascii_tolower(name[1]) == 'x';
    int known = text_choice(name, names);
    gunichar character = *name == '#' ? g_ascii_strtoull(name + 1 + hex, NULL, hex ? 16 : 10)
                         : known >= 0 ? characters[known]
                                      : 0;
    /* "?" is also the wildcard for one character, so a name such as Jos&eacute; still matches. */
    g_string_append_unichar(text, character && g_unichar_validate(character) ? character : '?');
    return FALSE;
}

/* Where the element or comment that starts at `tag` ends, if nothing in it is shown. */
static const char *end_of_hidden(const char *tag, const char *name)
{
    static const char *const hidden[] = {"style", "script", "title", NULL};
    gboolean comment = strncmp(tag, "<!--", strlen("<!--")) == 0;
    if (!comment && text_choice(name, hidden) < 0)
        return tag;
    g_autofree char *closing = comment ? g_strdup("-->") : g_strconcat("</", name, NULL);
    const char *end = strcasestr(tag, closing);
    return end ? end : tag + strlen(tag);
}

/* Leaves out what is quoted. */
static char *html_to_text(const char *html)
{
    static const char *const breaks[] = {"br", "p",  "div", "li",  "tr",         "hr",
                                         "h1", "h2", "h3",  "pre", "blockquote", NULL};
    static Pattern entity = PATTERN("&(#?\\w{1,8});");
    g_autoptr(GString) text = g_string_new(NULL);
    int quotes = 0;
    gboolean preformatted = FALSE;
    for (const char *at = html; *at; at += *at != '\0') {
        if (*at != '<') {
            if (quotes == 0)
                g_string_append_c(text, *at == '\n' && !preformatted ? ' ' : *at);
            continue;
        }
        gboolean closes = at[1] == '/';
        const char *start = at + 1 + closes;
        g_autofree char *name =
            g_ascii_strdown(start, (gssize)strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS));
        if (g_str_equal(name, "blockquote"))
            quotes = closes ? MAX(quotes - 1, 0) : quotes + 1;
        if (g_str_equal(name, "pre"))
            preformatted = !closes;
        if (text_choice(name, breaks) >= 0)
            g_string_append_c(text, '\n');
        at = strchrnul(closes ? at : end_of_hidden(at, name), '>');
    }
    return g_regex_replace_eval(pattern_regex(&entity), text->str, -1, 0, 0, append_entity, NULL,
                                NULL);
}

GPtrArray *unquoted_text_lines(const MailBody *body)
{
    /* A signature, or the start of a quotation that has no ">". */
    static Pattern end = PATTERN("(?i)^(?:--$|_{8}|-{2,} ?[\\w\\x80-\\xFF ]+-{2,}$|sent from my |"
                                 "\\*?(?:from|von|de|da|van|od|От|发件人|差出人) ?(?::|：)|"
                                 "begin forwarded message|you get this mail because )");
    gboolean has_text = body->text && body->text[strspn(body->text, " \t\n")];
    g_autofree char *converted = !has_text && body->html ? html_to_text(body->html) : NULL;
    GPtrArray *lines = list_new(g_free);
    gboolean in_gap = TRUE;
    for (const char *at = has_text ? body->text : converted; at && *at && lines->len < LINES_MAX;
         at += *at != '\0') {
        const char *start = at;
        at = strchrnul(start, '\n');
        g_autofree char *raw = text_clean(start, MIN(at - start, LINE_MAX_BYTES));
        g_autofree char *line = unquoted_text_plain(raw);
        if (pattern_test(&end, line))
            break;
        gboolean is_gap = !*line || *line == '>' || *line == '|';
        if (!is_gap || !in_gap)
            g_ptr_array_add(lines, g_strdup(is_gap ? "" : line));
        in_gap = is_gap;
    }
    return lines;
}
