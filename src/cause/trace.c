#include "cause/trace.h"

#include "base/text.h"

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
