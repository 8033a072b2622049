#include "mail/event_mail.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/pull_mail.h"
#include "model/address.h"

#include <string.h>

#define COMMENT_CHARS 120

/* Returns the text with a space for each part that its writer did not type as prose. */
static char *own_words(const char *text)
{
    // clang-format off
    static Pattern other = PATTERN(
        "(?ms)"
        /* Quotations, and the signature of a comment that was sent by mail. */
        "^ *+>[^\\n]*+|^On [^\\n]{1,200}\\n?[^\\n]{0,80}wrote:$|^-- ?$.*+|"
        /* The closing URL, if the mail was read only up to the middle of it. */
        "^https://\\S*+\\z|"
        /* Code blocks, and markup that holds no prose. */
        "(```++|^ *+~~~++).*?(?:\\1|\\z)|^(?: {4}|\\t)[^\\n]*+|"
        "<(details|pre|blockquote)\\b.*?(?:</\\2>|\\z)|<!--.*?(?:-->|\\z)|"
        "!\\[[^]\\n]{0,200}]\\(\\S{1,400}\\)|<img [^<>]*+>|"
        /* Buildbot's mail or a log, pasted as it is. A log runs to the end of its paragraph. */
        "^Worker for this Build:.*?(?:^Sincerely,\\s++[^\\n]*+|\\z)|"
        "^ *+(?:\\w++ Buildbot has detected|Full details are available|Step \\d++ \\(|"
        "(?:\\S+: )?(?:fatal )?(?:error|warning)(?: \\w+\\d)?:|(?:FAILED|FAIL|RUN|ninja):|"
        "\\S+:\\d+: |\\[\\d++/\\d++] |\\*{5}|#\\d++ 0x|Traceback \\()[^\\n]*+(?:\\n[^\\n]++)*+|"
        "[^\\n`<!]++" PATTERN_SKIP);
    // clang-format on
    return pattern_replace(&other, text, " ");
}

static void read_statements(PullEvent *event, const char *prose)
{
    g_autoptr(GPtrArray) lines = list_split(strchr(prose, '/') ? prose : NULL, "\n");
    EACH (const char, line, lines)
        if (*line == '/' && event->statement_count < EVENT_STATEMENTS_MAX &&
            note_parse(line, &event->statements[event->statement_count]))
            event->statement_count++;
}

/* Matches the line that names the writer. An inline comment has it below the lines of code. */
static Match *match_opening(const char *text)
{
#define WRITER "(\\S{1,60}) (?:wrote:|commented:|closed|reopened)"
    static Pattern first = PATTERN("^(?:https://[^/\\s]++/)?" WRITER);
    static Pattern below = PATTERN("\\n----------------\\n\\s*+" WRITER);
    Match *match = pattern_match(&first, text);
    return match ? match : pattern_match(&below, text);
}

/* Returns the last line that is only the PR's URL, or else the end of `text`. */
static const char *find_closing_url(const char *text, int pr)
{
    /* The list may add a footer, and a gateway a disclaimer. */
    static Pattern url =
        PATTERN("(?m)(?:\\A |^)https?://\\S{1,200}/pull/(\\d{1,9})(?:#\\S*+)? *+$");
    const char *start = text + strlen(text);
    EACH_MATCH (match, &url, text)
        if (pattern_number(match, 1) == pr)
            start = match->start;
    return start;
}

PullEvent *event_mail_parse(const MailBody *body, const Subject *subject, MailType type)
{
    g_autoptr(Match) opening = match_opening(text_skip_space(body->text));
    if (!opening || !subject->pr || subject->is_reply)
        return NULL;
    const char *text = opening->end, *url = find_closing_url(text, subject->pr);
    g_autoptr(PullEvent) event = g_new0(PullEvent, 1);
    event->pr = subject->pr;
    event->login = pattern_group(opening, 1);
    event->repository =
        *url ? project_repository_of_url(url) : pull_mail_thread_repository(&body->headers);
    if (!event->repository)
        return NULL;
    if (type != MAIL_COMMENT) {
        event->kind = type == MAIL_CLOSED ? EVENT_CLOSED : EVENT_REOPENED;
        return g_steal_pointer(&event);
    }
    g_autofree char *comment = g_strndup(text, url - text);
    g_autofree char *prose = own_words(comment), *words = text_one_line(prose);
    read_statements(event, prose);
    address_mask(words);
    event->text = text_truncate(words, COMMENT_CHARS);
    return *words && mail_type_is_person(event->login, strlen(event->login))
               ? g_steal_pointer(&event)
               : NULL;
}
