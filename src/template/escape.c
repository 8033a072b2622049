#include "template/escape.h"

#include <string.h>

static void append_html(GString *out, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    while (*text) {
        gsize plain = strcspn(text, special);
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (*text)
            g_string_append(out, entities[strchr(special, *text++) - special]);
    }
}

static gboolean is_markdown(const char *text, const char *at, const char *after_digits)
{
    if (*at == '_') /* inside a word it is a letter */
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (at == text && strchr("-+=", *at))
        return TRUE;
    if (*at == '#') /* "#123" starts no heading */
        return !g_ascii_isdigit(at[1]);
    if (at > text && at == after_digits && strchr(".)", *at))
        return at[1] == ' ' || !at[1];
    return strchr("\\`*[]|~$", *at) != NULL;
}

static void append_markdown(GString *out, const char *text)
{
    const char *after_digits = text + strspn(text, G_CSET_DIGITS);
    for (const char *at = text; *at; at++) {
        if (strchr("<>&", *at)) { /* older Markdowns know no backslash for these */
            append_html(out, (char[]){*at, '\0'});
            continue;
        }
        if (is_markdown(text, at, after_digits))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

void escape_append(GString *out, const char *text, Escape escape)
{
    if (escape == ESCAPE_HTML)
        append_html(out, text);
    else if (escape == ESCAPE_MARKDOWN)
        append_markdown(out, text);
    else
        g_string_append(out, text);
}
