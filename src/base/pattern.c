#include "base/pattern.h"

GRegex *pattern_regex(Pattern *pattern)
{
    if (g_once_init_enter(&pattern->compiled)) {
        g_autoptr(GError) error = NULL;
        GRegex *regex = g_regex_new(pattern->source, PATTERN_FLAGS, 0, &error);
        if (!regex)
            g_error("built-in pattern: %s", error->message);
        g_once_init_leave(&pattern->compiled, regex);
    }
    return pattern->compiled;
}

gboolean pattern_test(Pattern *pattern, const char *text)
{
    return g_regex_match(pattern_regex(pattern), text, 0, NULL);
}

GMatchInfo *pattern_match(Pattern *pattern, const char *text)
{
    GMatchInfo *match = NULL;
    if (g_regex_match(pattern_regex(pattern), text, 0, &match))
        return match;
    g_match_info_free(match);
    return NULL;
}

char *pattern_capture(Pattern *pattern, const char *text, int group)
{
    g_autoptr(GMatchInfo) match = pattern_match(pattern, text);
    return match ? pattern_group(match, group) : NULL;
}

char *pattern_group(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

gint64 pattern_number(const GMatchInfo *match, int group)
{
    g_autofree char *digits = pattern_group(match, group);
    return digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

char *pattern_replace(Pattern *pattern, const char *text, const char *replacement)
{
    char *replaced = g_regex_replace(pattern_regex(pattern), text, -1, 0, replacement, 0, NULL);
    return replaced ? replaced : g_strdup(text);
}
