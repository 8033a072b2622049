#include "config/ini.h"

#include "base/error.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

static void line_free(IniLine *line)
{
    g_free(line->section);
    g_free(line->name);
    g_free(line->key);
    g_free(line->value);
    g_free(line);
}

static char *lower_group(const Match *match, int group)
{
    g_autofree char *text = pattern_group(match, group);
    return g_strdelimit(g_ascii_strdown(text, -1), "- ", '_');
}

static gboolean parse_line(const char *text, IniLine *line)
{
    static Pattern heading =
        PATTERN("^\\[\\s*+(\\w++)[\\s:.]*+[\"']?([^]\"']*+)[\"']?\\s*+]\\s*+(?:[#;].*)?$");
    static Pattern setting = PATTERN("^([\\w-]++(?: \\w++){0,3})\\s*+(?:=|:(?!//))\\s*+(.*)");
    g_autoptr(Match) match = pattern_match(*text == '[' ? &heading : &setting, text);
    if (!match)
        return FALSE;
    if (*text == '[') {
        line->section = lower_group(match, 1);
        line->name = pattern_group(match, 2);
        if (line->name)
            g_strchomp(line->name);
    } else {
        line->key = lower_group(match, 1);
        line->value = pattern_text(match, 2);
    }
    return TRUE;
}

GPtrArray *ini_parse(const char *text, GError **error)
{
    g_autoptr(GPtrArray) lines = list_new(line_free);
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    for (int i = 0; rows[i]; i++) {
        g_autofree char *row = g_strstrip(text_clean(rows[i], -1));
        if (!*row || *row == '#' || *row == ';')
            continue;
        IniLine *line = g_new0(IniLine, 1);
        line->number = i + 1;
        g_ptr_array_add(lines, line);
        if (!parse_line(row, line)) {
            /* The line is not quoted: it may be a password that lost its key. */
            error_set(error, ERROR_CONFIG, "%d: %s", i + 1,
                      *row == '[' ? "a heading must look like [digest] or [source NAME]"
                                  : "expected \"key = value\"; start a comment with #");
            return NULL;
        }
    }
    return g_steal_pointer(&lines);
}

char *ini_plain_value(const char *value, gboolean verbatim)
{
    static Pattern quoted = PATTERN("^(?|\"([^\"]*+)\"|'([^']*+)'|\xE2\x80\x9C(.*)\xE2\x80\x9D)"
                                    "\\s*+(?:[#;].*)?$");
    static Pattern comment = PATTERN("(?:^|[ \\t])[#;].*");
    g_autoptr(Match) match = pattern_match(&quoted, value);
    if (match)
        return pattern_text(match, 1);
    return verbatim ? g_strdup(value) : g_strchomp(pattern_replace(&comment, value, ""));
}
