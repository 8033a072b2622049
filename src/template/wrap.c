#include "template/wrap.h"

#include "base/text.h"

#include <string.h>

#define HANG 2
#define INDENT_MAX 40

/* Returns where to cut `text` so that it fits `columns`. At least one character is kept. */
static const char *fitting_end(const char *text, const char *end, gsize columns)
{
    const char *at = g_utf8_next_char(text);
    for (gsize width = text_width(text, at - text); at < end; at = g_utf8_next_char(at)) {
        width += text_width(at, g_utf8_next_char(at) - at);
        if (width > columns)
            break;
    }
    return MIN(at, end);
}

/* Where to split a word that no line can hold: after a path's last slash, if that is near. */
static const char *split_point(const char *word, const char *end, gsize columns)
{
    const char *limit = fitting_end(word, end, columns);
    for (const char *at = limit; limit < end && at > word + (limit - word) / 2; at--)
        if (strchr("/,(", at[-1]) || (at[-1] == ':' && *at != ':'))
            return at;
    return limit;
}

static void break_line(GString *out, const char *line, gsize hang)
{
    gsize first_indent = strspn(line, " "), indent = MIN(first_indent + hang, INDENT_MAX);
    gsize column = MIN(first_indent, INDENT_MAX);
    g_string_append_len(out, line, (gssize)column);
    gboolean line_is_empty = TRUE;
    for (const char *word = line + first_indent; *word; word += strspn(word, " ")) {
        const char *end = strchrnul(word, ' ');
        gboolean is_url = memmem(word, end - word, "://", strlen("://")) != NULL;
        while (word < end) {
            const char *stop = is_url ? end : split_point(word, end, WRAP_COLUMNS - indent);
            gsize width = text_width(word, stop - word);
            if (!line_is_empty && column + 1 + width > WRAP_COLUMNS) {
                g_string_append_printf(out, "\n%*s", (int)indent, "");
                column = indent;
            } else if (!line_is_empty) {
                g_string_append_c(out, ' ');
                column++;
            }
            g_string_append_len(out, word, stop - word);
            column = stop < end ? WRAP_COLUMNS : column + width;
            line_is_empty = FALSE;
            word = stop;
        }
    }
}

static const char *shell_word_end(const char *at)
{
    for (char quote = '\0'; *at && (quote || *at != ' '); at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return at;
}

static void break_command(GString *out, const char *line)
{
    gsize first_indent = strspn(line, " "), indent = MIN(first_indent + HANG, INDENT_MAX),
          column = 0;
    for (const char *start = line, *end; *start; start = end) {
        const char *word = start + strspn(start, " ");
        end = shell_word_end(word);
        if (column > 0 && column + text_width(start, end - start) + strlen(" \\") > WRAP_COLUMNS) {
            g_string_append_printf(out, " \\\n%*s", (int)indent, "");
            column = indent;
            start = word;
        }
        g_string_append_len(out, start, end - start);
        column += text_width(start, end - start);
    }
}

static void clip(GString *out, const char *line)
{
    const char *end = fitting_end(line, line + strlen(line), WRAP_COLUMNS - strlen("..."));
    const char *word = end;
    while (word > line && word[-1] != ' ')
        word--;
    const char *url = strstr(word, "://"); /* half a URL would be a wrong link */
    g_string_append_len(out, line, (url && url < strchrnul(word, ' ') ? word : end) - line);
    g_string_append(out, "...");
}

gboolean wrap_is_layout(const char *name)
{
    return g_strv_contains((const char *const[]){"wrap", "flow", "command", "clip", NULL}, name);
}

void wrap_apply(GString *text, gsize start, const char *layout)
{
    g_autofree char *lines = g_utf8_make_valid(text->str + start, -1);
    g_string_truncate(text, start);
    for (char *line = lines, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        gboolean ended = *end == '\n';
        *end = '\0';
        if (end - line <= WRAP_COLUMNS / 2 || text_width(line, end - line) <= WRAP_COLUMNS)
            g_string_append(text, line);
        else if (g_str_equal(layout, "clip"))
            clip(text, line);
        else if (g_str_equal(layout, "command"))
            break_command(text, line);
        else
            break_line(text, line, g_str_equal(layout, "wrap") ? HANG : 0);
        if (ended)
            g_string_append_c(text, '\n');
        end += ended;
    }
}
