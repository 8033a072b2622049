#include "mail/mail_type.h"

#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define SUMMARY_MARKER "<!--LLVM PR SUMMARY COMMENT-->"

static gboolean starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static gboolean is_login(const char *word, gsize length, const char *login)
{
    return !login || (strlen(login) == length && g_ascii_strncasecmp(word, login, length) == 0);
}

gboolean mail_type_is_person(const char *login, gsize length)
{
    static const char *const endings[] = {"[bot]", "%5Bbot%5D", "-bot", "-ci"};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        gsize ending = strlen(endings[i]);
        if (length >= ending && is_login(login + length - ending, ending, endings[i]))
            return FALSE;
    }
    return !is_login(login, length, "llvmbot") && !is_login(login, length, "copilot");
}

static const char *next_word(const char *text)
{
    return text + strcspn(text, " \n");
}

/* `rest` follows the URL of the user who acted. */
static MailType type_of_event(const char *user, const char *rest)
{
    static const struct {
        const char *words;
        MailType type;
    } events[] = {
        {" created ", MAIL_CREATED},     {" updated ", MAIL_UPDATED},
        {" closed ", MAIL_CLOSED},       {" reopened ", MAIL_REOPENED},
        {" approved this ", MAIL_OTHER}, {" requested changes ", MAIL_OTHER},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(events); i++)
        if (starts_with(rest, events[i].words))
            return events[i].type;
    if (starts_with(rest, " commented:"))
        return mail_type_is_person(user, rest - user) ? MAIL_COMMENT : MAIL_BOT_COMMENT;
    gboolean is_event =
        *rest == ' ' && starts_with(rest + 1 + strspn(rest + 1, G_CSET_a_2_z "_"), " https://");
    return is_event ? MAIL_OTHER : MAIL_UNKNOWN;
}

static MailType type_of_comment(const char *login, gsize length, const char *words,
                                const char *reporter)
{
    /* Some mail clients open a reply with these same words, and quote what follows. */
    if (is_login(login, length, reporter))
        return *text_skip_space(words) == '>' ? MAIL_OTHER : MAIL_REPORT;
    if (mail_type_is_person(login, length))
        return MAIL_COMMENT;
    /* llvmbot's summaries are known by their fields too, so they need no marker. */
    gboolean is_summary =
        starts_with(text_skip_space(words), SUMMARY_MARKER) || is_login(login, length, "llvmbot");
    return is_summary ? MAIL_SUMMARY : MAIL_BOT_COMMENT;
}

/* Buildbot's sentence changed in version 3.5. It also tells of builds that did not fail. */
static MailType type_of_build_mail(const char *text)
{
    static Pattern sentence =
        PATTERN("^(?:The Buildbot has detected an? (?:(new failure|failed build)|\\w)|"
                "An? (?:(new failure|failed build)|[a-z ]{1,30}?) has been detected\\son\\s)");
    g_autoptr(Match) match = *text == 'T' || *text == 'A' ? pattern_match(&sentence, text) : NULL;
    return !match ? MAIL_UNKNOWN : match->last_group ? MAIL_BLAME : MAIL_OTHER;
}

/* A banner may have the same rule, but no diff follows it. */
static gboolean opens_inline_comment(const char *text)
{
    static Pattern opening =
        PATTERN("^={16}(?:\\s*+(?:[@+-]|diff )|\\r?\\n(?: .*+\\n)++[+-](?![+-]))");
    return *text == '=' && pattern_test(&opening, text);
}

MailType mail_type_of(const char *text, const char *reporter)
{
    static const char wrote[] = " wrote:";
    text = text_skip_space(text);
    const char *second_word = next_word(text);
    if (starts_with(second_word, wrote))
        return type_of_comment(text, second_word - text, second_word + strlen(wrote), reporter);
    if (starts_with(text, "https://"))
        return type_of_event(text, second_word);
    if (starts_with(text, "Author:"))
        return MAIL_COMMIT;
    if (opens_inline_comment(text))
        return MAIL_COMMENT;
    if (starts_with(text, "Today's Topics:") ||
        (starts_with(text, "Send ") &&
         starts_with(next_word(second_word + 1), " mailing list submissions")))
        return MAIL_PLAIN_DIGEST;
    return type_of_build_mail(text);
}
