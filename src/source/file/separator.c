#include "source/file/separator.h"

#include "base/pattern.h"

#include <gmime/gmime.h>
#include <string.h>

#define FROM "From "
#define FROM_LENGTH (sizeof FROM - 1)
#define GIT_DATE "Mon Sep 17 00:00:00 2001" /* on the first line of every patch */
#define FIELD_NAME_MAX 78

#define WEEKDAY "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +"
#define CLOCK "\\d\\d?:\\d\\d(?::\\d\\d)?"
#define ZONE "(?: +(?:[-+]\\d{4}|[A-Z]{1,5}))"
#define CTIME "[A-Z][a-z]{2} +\\d\\d? +" CLOCK ZONE "{0,2} +\\d{4}"
#define RFC_DATE "\\d\\d? [A-Z][a-z]{2} \\d{4} " CLOCK

gboolean separator_is_field(const char *text, gsize length)
{
    gsize name = 0;
    while (name < MIN(length, FIELD_NAME_MAX) && g_ascii_isgraph(text[name]) && text[name] != ':')
        name++;
    return name > 0 && name < length && text[name] == ':';
}

/* Returns the line after a "From " line if it is a header field, and NULL otherwise. */
static const char *header_after(const char *text, gsize length)
{
    length = MIN(length, SEPARATOR_LOOKAHEAD);
    if (length < FROM_LENGTH || memcmp(text, FROM, FROM_LENGTH) != 0)
        return NULL;
    const char *newline = memchr(text, '\n', length);
    if (!newline)
        return NULL;
    const char *next = newline + 1;
    gsize rest = text + length - next;
    /* A second delivery agent leaves the first one's separator behind, escaped. */
    gboolean relayed = rest > FROM_LENGTH && memcmp(next, ">" FROM, FROM_LENGTH + 1) == 0;
    return relayed || separator_is_field(next, rest) ? next : NULL;
}

gboolean separator_opens_file(const char *text, gsize length)
{
    return header_after(text, length) != NULL;
}

/* A line without the usual date may be prose, so whole headers must follow it. */
static gboolean is_undated_separator(const char *line, const char *header, gsize length)
{
    static Pattern separator = PATTERN(
        "^From (?![0-9a-f]{40}\\s)(?:\\S++ at )?\\S*[^\\s:](?: .*\\d\\d:\\d\\d.*| +\\d{9,})?\\s*$");
    static Pattern fields =
        PATTERN("^(?:[!-9;-~]++:.*+(?:\\n[ \\t].*+)*+(?:\\n|\\z))++(?:\\r?\\n|[!-9;-~]*+\\z)");
    static Pattern of_mail =
        PATTERN("(?im)^(?:From|Received|Return-Path|Delivered-To|Message-ID):");
    g_autofree char *start = g_strndup(header, length);
    g_autofree char *block =
        pattern_test(&separator, line) ? pattern_capture(&fields, start, 0) : NULL;
    return block && (pattern_test(&of_mail, block) ||
                     (strlen(block) == length && length > SEPARATOR_LOOKAHEAD / 2));
}

gboolean separator_is_pipermail(const char *line, gsize length)
{
    const char *space =
        length > FROM_LENGTH ? memchr(line + FROM_LENGTH, ' ', length - FROM_LENGTH) : NULL;
    return space && line + length - space > 4 && memcmp(space, " at ", 4) == 0;
}

gboolean separator_at(const char *text, gsize length)
{
    /* Thunderbird writes "-" for the sender, and its newer versions write nothing after "From ". */
    static Pattern separator =
        PATTERN("^From (?:-?|(?:\\S*|\\S+ at \\S+|\"[^\"]*\"\\S*) +" WEEKDAY "(?:" CTIME
                "|" RFC_DATE ")" ZONE "?(?: remote from \\S+)?)\\s*$");
    const char *header = header_after(text, length);
    if (!header)
        return FALSE;
    g_autofree char *line = g_strndup(text, header - text);
    gsize rest = text + MIN(length, SEPARATOR_LOOKAHEAD) - header;
    if (strstr(line, GIT_DATE) ||
        (!pattern_test(&separator, line) && !is_undated_separator(line, header, rest)))
        return FALSE;
    return !separator_is_pipermail(line, header - text) ||
           (rest > 5 && memcmp(header, "From:", 5) == 0);
}

gint64 separator_time(const char *line, gsize length)
{
    static Pattern date = PATTERN(" " WEEKDAY "(.{15,40})");
    g_autofree char *copy = g_strndup(line, length);
    g_autofree char *text = strstr(copy, GIT_DATE) ? NULL : pattern_capture(&date, copy, 1);
    g_autoptr(GDateTime) time = text ? g_mime_utils_header_decode_date(text) : NULL;
    return time ? MAX(g_date_time_to_unix(time), 0) : 0;
}
