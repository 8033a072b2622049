/* Records which rules matched which lines of a log, and why each match won or lost. */
#pragma once

#include <glib.h>

/* After this many matches, those that cannot win their block are left out. */
#define TRACE_MAX_MATCHES 1000
#define TRACE_LINE_CHARS 240

typedef struct {
    char *rule;
    const char *pattern; /* borrowed; NULL for a check that reads a whole block */
    gsize line;          /* counted from 1; 0 if the match has no line of its own */
    char *text;          /* that line, or else the summary */
    const char *rank;
    const char *tier; /* NULL unless the match won its block */
    char *outcome;
} TraceMatch;

TraceMatch *trace_add(GPtrArray *trace, const char *rule, gsize line, const char *text,
                      const char *rank);
void trace_match_free(TraceMatch *match);

/* Does nothing if `match` is NULL, as it is when there is no trace. */
void trace_set_outcome(TraceMatch *match, const char *format, ...) G_GNUC_PRINTF(2, 3);
