#include "cause/margin.h"

#include "base/pattern.h"

#include <string.h>

#define MAX_DATE_BYTES 32

#define DATE                                                                                       \
    "(?:\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]|(?:\\w{3},? )?(?:\\w{3} ++\\d\\d?|\\d\\d? \\w{3} \\d{4}) )"
#define TIME DATE "?\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d++)?(?:Z|[+-]\\d\\d:?\\d\\d| GMT| UTC)?"

/* For speed, this spares most lines the pattern. */
static gboolean may_have_time(const char *text)
{
    const char *colon = memchr(text, ':', strnlen(text, MAX_DATE_BYTES));
    const char *unit =
        *text == '[' || *text == '#' ? text + 1 + strspn(text + 1, G_CSET_DIGITS " ") : "";
    return *unit == '.' || *unit == 's' ||
           (colon && colon > text && g_ascii_isdigit(colon[-1]) && g_ascii_isdigit(colon[1]));
}

const char *margin_skip_time(const char *text)
{
    /* The last two forms are the seconds since the start, of a package builder and of Docker. */
    static Pattern stamp =
        PATTERN("^(?:[ >]*+(?:" TIME ":?|\\[" TIME "\\]:?|\\[ *+\\d++(?:s|\\.\\d++s?)\\]"
                "|#\\d++ \\d++\\.\\d++)(?: |$)){1,3}");
    g_autoptr(GMatchInfo) match = may_have_time(text) ? pattern_match(&stamp, text) : NULL;
    int end = 0;
    if (match)
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return text + end;
}

gsize margin_width(const char *text)
{
    return strspn(text, " \t>");
}
