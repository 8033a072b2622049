/* Regular expressions that are written in the source and compiled on first use. */
#pragma once

#include <glib.h>

/* Without NEWLINE_LF, byte 0x85, which is part of many UTF-8 letters, would end a line. */
#define PATTERN_FLAGS (G_REGEX_RAW | G_REGEX_OPTIMIZE | G_REGEX_NEWLINE_LF)

typedef struct {
    const char *source;
    GRegex *compiled;
} Pattern;

/* static Pattern name = PATTERN("..."); */
#define PATTERN(text)                                                                              \
    {                                                                                              \
        (text), NULL                                                                               \
    }

/* Patterns match bytes, so invalid UTF-8 is harmless, and "." is one byte. Cap the length of
 * untrusted text first: GRegex has no limit on backtracking. */
GRegex *pattern_regex(Pattern *pattern);

gboolean pattern_test(Pattern *pattern, const char *text);

/* The first match, or NULL. It points into `text`, which must outlive it. */
GMatchInfo *pattern_match(Pattern *pattern, const char *text);

/* One group of the first match; NULL if there is no match or the group is empty. */
char *pattern_capture(Pattern *pattern, const char *text, int group);

/* One group of a match; NULL if it is empty. */
char *pattern_group(const GMatchInfo *match, int group);

/* One group as a decimal number; 0 if it is empty. */
gint64 pattern_number(const GMatchInfo *match, int group);

/* `text` with every match replaced; the replacement may refer to groups as \1. */
char *pattern_replace(Pattern *pattern, const char *text, const char *replacement);
