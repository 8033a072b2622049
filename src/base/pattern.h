/* Regular expressions, through PCRE2. GLib's wrapper takes longer than most of our matches.
 *
 * Patterns match bytes, so invalid UTF-8 is harmless, "." is one byte, and \w and \s are ASCII. Cap
 * the length of untrusted text first, since backtracking can take long. A NULL text has no match.
 */
#pragma once

#include <glib.h>

typedef struct {
    const char *source;
    gpointer compiled;
} Pattern;

/* One that is compiled on first use: static Pattern name = PATTERN("..."); */
#define PATTERN(text)                                                                              \
    {                                                                                              \
        (text), NULL                                                                               \
    }

/* Ends a last alternative that covers text in which no match can start. The search goes on behind
 * that text, instead of trying each of its bytes. */
#define PATTERN_SKIP "(*SKIP)(*FAIL)"

/* One that a user wrote. Its backtracking has a low limit. Fails with ERROR_CONFIG. */
Pattern *pattern_new(const char *source, GError **error);
void pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)

/* It points into the text, which must outlive it. */
typedef struct {
    Pattern *pattern;
    const char *text, *text_end;
    const char *start, *end;
    int last_group; /* the highest that took part, or 0 */
    gsize bounds[]; /* of each group up to that one */
} Match;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, g_free)

gboolean pattern_test(Pattern *pattern, const char *text);

/* The first match, or NULL. */
Match *pattern_match(Pattern *pattern, const char *text);

/* The same, and sets *gave_up if the limit on backtracking was reached. */
Match *pattern_try(Pattern *pattern, const char *text, gboolean *gave_up);

/* Frees `match`, and returns the next one or NULL. */
Match *pattern_next(Match *match);

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name
#define EACH_MATCH(match, pattern, text)                                                           \
    for (g_autoptr(Match) match = pattern_match(pattern, text); match; match = pattern_next(match))
// NOLINTEND(bugprone-macro-parentheses)

/* One group of a match; NULL if it is empty. */
char *pattern_group(const Match *match, int group);
char *pattern_named_group(const Match *match, const char *name);

/* The same, but "" if it is empty. */
char *pattern_text(const Match *match, int group);

/* One group as a decimal number; 0 if it is empty. */
gint64 pattern_number(const Match *match, int group);

/* One group of the first match; NULL if there is no match or the group is empty. */
char *pattern_capture(Pattern *pattern, const char *text, int group);

/* `text` with every match replaced; the replacement may refer to groups as \1. */
char *pattern_replace(Pattern *pattern, const char *text, const char *replacement);

/* `text` with every match replaced by what `replace` appends to `out`. */
typedef void (*MatchReplacer)(const Match *match, GString *out, gpointer data);
char *pattern_replace_with(Pattern *pattern, const char *text, MatchReplacer replace,
                           gpointer data);

/* The pieces (char *) of `text` between the matches. */
GPtrArray *pattern_split(Pattern *pattern, const char *text);
