#include "mail/unquoted_text.h"

#include "base/html.h"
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
        {PATTERN("\\xE3\\x80\\x80"), " "},        /* the ideographic space */
        {PATTERN("\\xE2\\x80[\\x8B-\\x8F]"), ""}, /* of no width */
    };
    g_autofree char *text = g_strdup(line);
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        text_replace(&text, pattern_replace(&forms[i].pretty, text, forms[i].plain));
    return text_one_line(text);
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
