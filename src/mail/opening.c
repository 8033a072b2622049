#include "mail/opening.h"

#include "base/html.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/rewritten_link.h"
#include "mail/subject.h"
#include "model/project.h"

#include <string.h>

#define LLVM_REPORTER_NAME "LLVM Continuous Integration"

#define NOT_THE_REPORTER                                                                           \
    "it is a comment by a login other than the reporter's; if that is the bot's, set reporter in " \
    "[project]"
#define NOT_THE_SENDER "it holds a report below other text, but its sender is not the bot"
#define NO_OPENING "it does not open as a report does"

static gboolean is_llvm_reporter(const char *reporter)
{
    return reporter && g_ascii_strcasecmp(reporter, LLVM_REPORTER) == 0;
}

/* The list shows a login's profile name, which is known only for LLVM's own reporter. */
static gboolean is_from_reporter(const Headers *headers, const char *reporter)
{
    const char *name = is_llvm_reporter(reporter) ? LLVM_REPORTER_NAME : reporter;
    g_autofree char *from = name ? headers_raw(headers, "From") : NULL;
    const char *at = from ? strcasestr(from, name) : NULL;
    return at && (at == from || strchr(" \"(", at[-1])) && strchr(" \")", at[strlen(name)]);
}

static gboolean is_from_bot(const Headers *headers, const char *reporter)
{
    static Pattern bot = PATTERN("(?i)(?<![\\w@.])(?:ci|build ?(?:bot|master))\\b|\\.buildmaster@");
    g_autofree char *from = headers_text(headers, "From");
    return is_from_reporter(headers, reporter) || pattern_test(&bot, from);
}

static gboolean is_reply(const Headers *headers)
{
    g_autofree char *line = headers_text(headers, "Subject");
    return subject_is_reply(line);
}

/* Returns the first line that opens a known type of mail, or NULL. */
static const char *find_below(const char *text, const char *reporter, MailType *type)
{
    for (const char *at = text; (at = strchr(at, '\n')) && (gsize)(at - text) < OPENING_BYTES;)
        if (!g_ascii_isspace(*++at) && (*type = mail_type_of(at, reporter)) != MAIL_UNKNOWN)
            return at;
    return NULL;
}

/* Whether the headers are those that a mail of this type has. `preamble` is the text above it. */
static gboolean fits_headers(MailType type, const char *preamble, const Headers *headers,
                             const char *subject, const char *reporter)
{
    static Pattern of_buildbot =
        PATTERN("Buildbot \\(.*\\): |Buildbot \\w+ in .* on |Build(?:bot)? Failure[^:]*: ");
    static Pattern of_commit = PATTERN("\\b[0-9a-f]{7,40} - ");
    static Pattern of_pull = PATTERN("\\(PR ?#\\d");
    static Pattern introduction = PATTERN(":\\s*+\\z");
    switch (type) {
    case MAIL_REPORT:
        return !reporter || is_from_bot(headers, reporter) ||
               (!is_llvm_reporter(reporter) && pattern_test(&of_pull, subject) &&
                !pattern_test(&introduction, preamble));
    case MAIL_BLAME:
        return is_from_bot(headers, reporter) || pattern_test(&of_buildbot, subject);
    case MAIL_COMMIT:
        return pattern_test(&of_commit, subject);
    default:
        return type == MAIL_PLAIN_DIGEST || pattern_test(&of_pull, subject);
    }
}

static gboolean has_report_sentence(const char *text)
{
    static Pattern sentence =
        PATTERN("(?m)^(?![>|]).{0,300}?(?:Buildbot has detected a (?:new failure|failed build)|"
                "A (?:new failure|failed build) has been detected) on builder");
    g_autofree char *start = g_strndup(text, strnlen(text, OPENING_BYTES));
    return pattern_test(&sentence, start);
}

/* For a text whose first line is no opening. */
static Opening find_below_preamble(const char *text, const Headers *headers, const char *reporter)
{
    /* An archive removes the "Re:" from a reply's subject, but its body repeats the headers. */
    static Pattern repeated_subject =
        PATTERN("(?m)^\\S[^\\n]{0,30}:[^\\n]*(?:\\(PR ?#\\d|Buildbot \\()");
    static Pattern of_digest = PATTERN("(?i)Digest, Vol");
    static Pattern of_failure = PATTERN("☠ Buildbot \\(|Buildbot failure in \\S.* on \\S");
    g_autofree char *line = headers_text(headers, "Subject");
    if (pattern_test(&of_digest, line))
        return (Opening){MAIL_PLAIN_DIGEST, text, NULL};
    MailType type = MAIL_UNKNOWN;
    const char *start = find_below(text, reporter, &type);
    g_autofree char *preamble =
        g_strndup(text, start ? (gsize)(start - text) : strnlen(text, OPENING_BYTES));
    if (subject_is_reply(line) ||
        (pattern_test(&repeated_subject, preamble) && !is_from_bot(headers, reporter)))
        return (Opening){MAIL_OTHER, text, NULL};
    if (start && fits_headers(type, preamble, headers, line ? line : "", reporter))
        return (Opening){type, start, NULL};
    if (type == MAIL_REPORT || type == MAIL_BLAME)
        return (Opening){MAIL_UNKNOWN, text, NOT_THE_SENDER};
    gboolean is_similar = has_report_sentence(text) || pattern_test(&of_failure, line);
    return (Opening){MAIL_UNKNOWN, text, is_similar ? NO_OPENING : NULL};
}

Opening opening_find(const char *text, const Headers *headers, const char *reporter)
{
    text = text_skip_space(text);
    Opening opening = {mail_type_of(text, reporter), text, NULL};
    if (opening.type == MAIL_UNKNOWN)
        opening = find_below_preamble(text, headers, reporter);
    else if ((opening.type == MAIL_REPORT || opening.type == MAIL_BLAME) && is_reply(headers))
        opening.type = MAIL_OTHER;
    MailType type = opening.type;
    if (type == MAIL_BOT_COMMENT && has_report_sentence(opening.text))
        opening.problem = NOT_THE_REPORTER;
    else if (type == MAIL_BOT_COMMENT || type == MAIL_COMMENT)
        opening.problem = is_from_reporter(headers, reporter) ? NOT_THE_REPORTER : NULL;
    else if ((type == MAIL_UNKNOWN || type == MAIL_OTHER) && is_from_reporter(headers, reporter))
        opening.problem = NO_OPENING;
    return opening;
}

/* Buildbot does not escape the "<ada@example.org>" in its HTML. */
static char *text_of_html(const char *html)
{
    static Pattern address = PATTERN("<([^<>\\s\"'=/@]{1,64}+@[\\w.-]{1,253}+)>");
    g_autofree char *escaped = pattern_replace(&address, html, "&lt;\\1&gt;");
    return html_to_text_with_links(escaped);
}

/* Makes `text` the body's text, and takes it. */
static Opening try_text(MailBody *body, char *text, const char *reporter)
{
    char *restored = rewritten_link_restore_all(text);
    g_free(body->text);
    body->text = restored ? restored : text;
    if (restored)
        g_free(text);
    return opening_find(body->text, &body->headers, reporter);
}

Opening opening_of_body(MailBody *body, const char *reporter)
{
    Opening opening =
        try_text(body, body->text ? g_steal_pointer(&body->text) : g_strdup(""), reporter);
    /* A banner may be a part of its own. */
    if (opening.type == MAIL_UNKNOWN && body->later_text)
        opening = try_text(body, g_strconcat(body->text, body->later_text->str, NULL), reporter);
    const char *problem = opening.problem;
    if (opening.type == MAIL_UNKNOWN && body->html)
        opening = try_text(body, text_of_html(body->html), reporter);
    if (opening.type == MAIL_UNKNOWN && !opening.problem)
        opening.problem = problem;
    opening.text = memmove(body->text, opening.text, strlen(opening.text) + 1);
    return opening;
}
