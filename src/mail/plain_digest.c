#include "mail/plain_digest.h"

#include "base/list.h"
#include "base/pattern.h"
#include "mail/headers.h"

#include <string.h>

#define NUMBER_FIELD "Message: " /* Mailman 2 starts each mail with it; RFC 1153 does not */
#define FOOTER_BYTES 120

/* The text is already decoded, so the entry's own Content-Type is stale and must lose. */
static GBytes *as_mail(const char *entry, gsize length)
{
    GString *mail = g_string_new("Content-Type: text/plain; charset=utf-8\n"
                                 "Content-Transfer-Encoding: 8bit\n");
    Headers headers = headers_of(entry, length);
    gboolean stale = FALSE;
    for (const char *line = entry, *end = entry + headers.length, *next; line < end; line = next) {
        next = MIN(strchrnul(line, '\n') + 1, end);
        if (*line != ' ' && *line != '\t')
            stale = g_ascii_strncasecmp(line, "Content-", strlen("Content-")) == 0;
        if (!stale)
            g_string_append_len(mail, line, next - line);
    }
    g_string_append_len(mail, entry + headers.length, (gssize)(length - headers.length));
    return g_string_free_to_bytes(mail);
}

static gboolean starts_mail(const char *entry, gsize length, gboolean numbered)
{
    if (numbered)
        return strncmp(entry, NUMBER_FIELD, strlen(NUMBER_FIELD)) == 0;
    Headers headers = headers_of(entry, length);
    return headers_field(&headers, "From").length &&
           (headers_field(&headers, "Date").length || headers_field(&headers, "Subject").length);
}

static gboolean starts_footer(const char *entry)
{
    static Pattern footer = PATTERN("^(?:Subject: Digest Footer|End of .{0,100}Digest)");
    g_autofree char *start = g_strndup(entry, FOOTER_BYTES);
    return pattern_test(&footer, start);
}

GPtrArray *plain_digest_split(const char *text)
{
    static Pattern rule = PATTERN("(?m)^(?:-{70}|-{30}) *+\\n(?: *+\\n)++(?=\\S)");
    static Pattern numbers = PATTERN("(?m)^(?:-{70}|-{30}) *+\\n\\n" NUMBER_FIELD "1 *+$");
    /* Bodies may hold the same row of hyphens, so what follows it decides. */
    gboolean numbered = pattern_test(&numbers, text);
    GPtrArray *mails = list_new(g_bytes_unref);
    const char *mail = NULL, *end = text + strlen(text);
    for (g_autoptr(Match) match = pattern_match(&rule, text); match;) {
        const char *row = match->start, *entry = match->end;
        match = pattern_next(match);
        gboolean is_mail = starts_mail(entry, (match ? match->start : end) - entry, numbered);
        if (!is_mail && !starts_footer(entry))
            continue;
        if (mail)
            g_ptr_array_add(mails, as_mail(mail, row - mail));
        mail = is_mail ? entry : NULL;
    }
    if (mail)
        g_ptr_array_add(mails, as_mail(mail, end - mail));
    return mails;
}
