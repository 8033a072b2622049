#include "base/pattern.h"

#include "base/error.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#define MOST_GROUPS 255
#define USERS_LIMIT "(*LIMIT_MATCH=100000)"
#define MESSAGE_BYTES 200

static pcre2_code *compile(const char *prefix, const char *source, GError **error)
{
    g_autofree char *whole = g_strconcat("(*LF)", prefix, source, NULL);
    int problem = 0;
    guint32 groups = 0;
    gsize offset = 0, added = strlen(whole) - strlen(source);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)whole, PCRE2_ZERO_TERMINATED, 0, &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[MESSAGE_BYTES];
        pcre2_get_error_message(problem, message, sizeof message);
        error_set(error, ERROR_CONFIG, "the regular expression %s has an error at byte %zu: %s",
                  source, MAX(offset, added) - added, message);
        return NULL;
    }
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &groups);
    if (groups > MOST_GROUPS) {
        pcre2_code_free(code);
        error_set(error, ERROR_CONFIG, "the regular expression has over %d groups", MOST_GROUPS);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

Pattern *pattern_new(const char *source, GError **error)
{
    pcre2_code *code = compile(USERS_LIMIT, source, error);
    return code ? g_memdup2(&(Pattern){g_strdup(source), code}, sizeof(Pattern)) : NULL;
}

void pattern_free(Pattern *pattern)
{
    g_free((char *)pattern->source);
    pcre2_code_free(pattern->compiled);
    g_free(pattern);
}

static const pcre2_code *code_of(Pattern *pattern)
{
    if (g_once_init_enter(&pattern->compiled)) {
        GError *error = NULL;
        pcre2_code *code = compile("", pattern->source, &error);
        if (!code)
            g_error("%s", error->message);
        g_once_init_leave(&pattern->compiled, code);
    }
    return pattern->compiled;
}

/* Each thread uses one for all of its matches. */
static pcre2_match_data *match_data(void)
{
    static GPrivate own = G_PRIVATE_INIT((GDestroyNotify)pcre2_match_data_free);
    pcre2_match_data *data = g_private_get(&own);
    if (!data)
        g_private_set(&own, data = pcre2_match_data_create(MOST_GROUPS + 1, NULL));
    return data;
}

/* Returns what pcre2_match does. The interpreter has room where the JIT's small stack has none, and
 * runs where there is no JIT. */
static int run(Pattern *pattern, const char *text, gsize length, gsize from, guint32 options)
{
    const pcre2_code *code = code_of(pattern);
    PCRE2_SPTR bytes = (PCRE2_SPTR)text;
    int result = pcre2_jit_match(code, bytes, length, from, options, match_data(), NULL);
    return result == PCRE2_ERROR_JIT_STACKLIMIT || result == PCRE2_ERROR_JIT_BADOPTION
               ? pcre2_match(code, bytes, length, from, options | PCRE2_NO_JIT, match_data(), NULL)
               : result;
}

/* `result` is that of this thread's last run. */
static Match *match_of(Pattern *pattern, const char *text, gsize length, int result)
{
    if (result <= 0)
        return NULL;
    const gsize *bounds = pcre2_get_ovector_pointer(match_data());
    gsize size = 2 * sizeof *bounds * result;
    Match *match = g_malloc(sizeof *match + size);
    *match = (Match){pattern, text, text + length, text + bounds[0], text + bounds[1], result - 1};
    memcpy(match->bounds, bounds, size);
    return match;
}

gboolean pattern_test(Pattern *pattern, const char *text)
{
    return text && run(pattern, text, strlen(text), 0, 0) > 0;
}

Match *pattern_try(Pattern *pattern, const char *text, gboolean *gave_up)
{
    gsize length = text ? strlen(text) : 0;
    int result = text ? run(pattern, text, length, 0, 0) : PCRE2_ERROR_NOMATCH;
    *gave_up = result < PCRE2_ERROR_NOMATCH;
    return match_of(pattern, text, length, result);
}

Match *pattern_match(Pattern *pattern, const char *text)
{
    return pattern_try(pattern, text, &(gboolean){FALSE});
}

Match *pattern_next(Match *match)
{
    g_autoptr(Match) last = match;
    gsize length = last->text_end - last->text;
    int result = run(last->pattern, last->text, length, last->end - last->text,
                     last->start == last->end ? PCRE2_NOTEMPTY_ATSTART : 0);
    return match_of(last->pattern, last->text, length, result);
}

char *pattern_group(const Match *match, int group)
{
    if (group < 0 || group > match->last_group)
        return NULL;
    const gsize *bounds = match->bounds + (gsize)2 * group;
    return bounds[0] < bounds[1] ? g_strndup(match->text + bounds[0], bounds[1] - bounds[0]) : NULL;
}

char *pattern_named_group(const Match *match, const char *name)
{
    PCRE2_SPTR first = NULL, last = NULL;
    int size =
        pcre2_substring_nametable_scan(match->pattern->compiled, (PCRE2_SPTR)name, &first, &last);
    char *text = NULL;
    /* With (?J), several groups share a name. Each entry begins with its number, in two bytes. */
    for (PCRE2_SPTR entry = first; size > 0 && entry <= last && !text; entry += size)
        text = pattern_group(match, entry[0] << 8 | entry[1]);
    return text;
}

char *pattern_text(const Match *match, int group)
{
    char *text = pattern_group(match, group);
    return text ? text : g_strdup("");
}

gint64 pattern_number(const Match *match, int group)
{
    g_autofree char *digits = pattern_group(match, group);
    return digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

char *pattern_capture(Pattern *pattern, const char *text, int group)
{
    g_autoptr(Match) match = pattern_match(pattern, text);
    return match ? pattern_group(match, group) : NULL;
}

char *pattern_replace_with(Pattern *pattern, const char *text, MatchReplacer replace, gpointer data)
{
    GString *out = g_string_new(NULL);
    const char *rest = text;
    EACH_MATCH (match, pattern, text) {
        g_string_append_len(out, rest, match->start - rest);
        replace(match, out, data);
        rest = match->end;
    }
    return g_string_free(g_string_append(out, rest), FALSE);
}

static void append_replacement(const Match *match, GString *out, gpointer replacement)
{
    for (const char *at = replacement; *at; at++) {
        if (*at == '\\' && g_ascii_isdigit(at[1])) {
            g_autofree char *group = pattern_text(match, *++at - '0');
            g_string_append(out, group);
        } else {
            g_string_append_c(out, *at);
        }
    }
}

char *pattern_replace(Pattern *pattern, const char *text, const char *replacement)
{
    return pattern_replace_with(pattern, text, append_replacement, (gpointer)replacement);
}

GPtrArray *pattern_split(Pattern *pattern, const char *text)
{
    GPtrArray *pieces = g_ptr_array_new_with_free_func(g_free);
    const char *rest = text;
    EACH_MATCH (match, pattern, text) {
        g_ptr_array_add(pieces, g_strndup(rest, match->start - rest));
        rest = match->end;
    }
    g_ptr_array_add(pieces, g_strdup(rest));
    return pieces;
}
