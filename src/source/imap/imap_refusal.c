#include "source/imap/imap_refusal.h"

#include "base/moment.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define LINES_MAX 4
#define LINE_MAX_BYTES 1000

/* The names in brackets are the response codes of RFC 5530. Some servers send only words. */
static ImapRefusalKind kind_of(const char *words)
{
    static struct {
        Pattern pattern;
        ImapRefusalKind kind;
    } kinds[] = {
        {PATTERN("(?i)\\[(?:OVERQUOTA|LIMIT|INUSE|THROTTLED)]|throttl|back-?off|rate.?limit|"
                 "too many (?:\\w+ )?(?:connection|session|request|command|login)s|"
                 "(?:connection|session|request|command|bandwidth)s? limit|"
                 "maximum number of connections"),
         IMAP_REFUSAL_THROTTLED},
        {PATTERN(
             "(?i)(?:token|session|credentials?) ?(?:has |have |is )?expired|expired.{0,8}token"),
         IMAP_REFUSAL_EXPIRED},
        {PATTERN("(?i)authenticated but not connected"), IMAP_REFUSAL_NOT_CONNECTED},
        {PATTERN("(?i)\\[(?:UNAVAILABLE|SERVERBUG)]"), IMAP_REFUSAL_UNAVAILABLE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (pattern_test(&kinds[i].pattern, words))
            return kinds[i].kind;
    return IMAP_REFUSAL_PLAIN;
}

static gint64 wait_of(const char *words)
{
    static Pattern span =
        PATTERN("(?i)\\b(?:time:?|after:?|wait(?: for)?|again in|retry in) (\\d{1,12}) ?"
                "(?:(ms|millisecond)|(s|sec|second)|(min|minute)|(hour))s?\\b");
    static const gint64 milliseconds[] = {[2] = 1, 1000, 1000 * MINUTE, 1000 * HOUR};
    g_autoptr(Match) match = pattern_match(&span, words);
    return match ? (pattern_number(match, 1) * milliseconds[match->last_group] + 999) / 1000 : 0;
}

ImapRefusal imap_refusal_parse(const char *answer, gsize length)
{
    /* Dovecot closes a mail's list before it says BYE. */
    static Pattern status = PATTERN("(?i)^\\)*+(?:\\*|\\w++) (?:(BYE)|(BAD)|NO)(?: (.*)|$)");
    ImapRefusal refusal = {0};
    for (int i = 0; i < LINES_MAX && length > 0; i++) {
        const char *newline = memrchr(answer, '\n', length - 1);
        const char *start = newline ? newline + 1 : answer;
        g_autofree char *raw =
            g_strndup(start, MIN((gsize)(answer + length - start), LINE_MAX_BYTES));
        g_autofree char *line = text_one_line(raw);
        g_autoptr(Match) match = pattern_match(&status, line);
        if (!match)
            break;
        g_autofree char *bye = pattern_group(match, 1);
        g_autofree char *bad = pattern_group(match, 2);
        g_autofree char *words = pattern_group(match, 3);
        refusal.is_bye = refusal.is_bye || bye;
        refusal.is_bad = refusal.is_bad || bad;
        text_replace(&refusal.words, g_strjoin("; ", words ? words : "no", refusal.words, NULL));
        length = start - answer;
    }
    refusal.kind = refusal.words ? kind_of(refusal.words) : IMAP_REFUSAL_PLAIN;
    refusal.wait = refusal.kind == IMAP_REFUSAL_THROTTLED ? wait_of(refusal.words) : 0;
    return refusal;
}

void imap_refusal_clear(ImapRefusal *refusal)
{
    g_clear_pointer(&refusal->words, g_free);
    *refusal = (ImapRefusal){0};
}
