#include "cause/trace.h"

#include "base/text.h"

TraceMatch *trace_add(GPtrArray *trace, const char *rule, gsize line, const char *text,
                      const char *rank)
{
    TraceMatch *match = g_new(TraceMatch, 1);
    *match = (TraceMatch){.rule = g_strdup(rule),
                          .line = line,
                          .text = text_truncate(text, TRACE_LINE_CHARS),
                          .rank = rank};
    g_ptr_array_add(trace, match);
    return match;
}

void trace_match_free(TraceMatch *match)
{
    g_free(match->rule);
    g_free(match->text);
    g_free(match->outcome);
    g_free(match);
}

void trace_set_outcome(TraceMatch *match, const char *format, ...)
{
    if (!match)
        return;
    va_list arguments;
    va_start(arguments, format);
    text_replace(&match->outcome, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
