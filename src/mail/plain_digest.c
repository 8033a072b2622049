#include "mail/plain_digest.h"

#include "base/list.h"
#include "base/pattern.h"
#include "mail/headers.h"

#include <string.h>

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

GPtrArray *plain_digest_split(const char *text)
{
    /* Bodies may hold the same row of hyphens, so what follows it decides. */
    static Pattern separator = PATTERN("(?m)^(?:-{70}|-{30}) *\\n\\n(?=Message: \\d+ *\\n|"
                                       "Subject: Digest Footer|End of \\S+ Digest)");
    GPtrArray *mails = list_new(g_bytes_unref);
    g_autoptr(GMatchInfo) match = pattern_match(&separator, text);
    while (match && g_match_info_matches(match)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &start);
        if (g_match_info_next(match, NULL))
            g_match_info_fetch_pos(match, 0, &end, NULL);
        if (strncmp(text + start, "Message: ", strlen("Message: ")) == 0)
            g_ptr_array_add(
                mails, as_mail(text + start, end ? (gsize)(end - start) : strlen(text + start)));
    }
    return mails;
}
