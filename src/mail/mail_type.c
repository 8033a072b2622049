#include "mail/mail_type.h"

#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define INLINE_COMMENT_RULE 16 /* the "=" signs above its lines of code */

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
    static Pattern bot = PATTERN("(?i)(?:\\[bot]|%5Bbot%5D|-bot|-ci|^llvmbot|^copilot)$");
    g_autofree char *name = g_strndup(login, length);
    return !pattern_test(&bot, name);
}

MailType mail_type_of(const char *text, const char *reporter)
{
    static const char wrote[] = " wrote:";
    text = text_skip_space(text);
    const char *second_word = text + strcspn(text, " \n");
    /* Some mail clients open a reply with these same words, and quote what follows. */
    if (starts_with(second_word, wrote) && is_login(text, second_word - text, reporter))
        return *text_skip_space(second_word + strlen(wrote)) == '>' ? MAIL_OTHER : MAIL_REPORT;
    if (starts_with(text, "The Buildbot has detected a new failure") ||
        starts_with(text, "The Buildbot has detected a failed build"))
        return MAIL_BLAME;
    if (starts_with(text, "Author:"))
        return MAIL_COMMIT;
    if (starts_with(text, "llvmbot wrote:"))
        return MAIL_SUMMARY;
    if (starts_with(text, "https://") && starts_with(second_word, " created "))
        return MAIL_CREATED;
    if (starts_with(text, "https://") && starts_with(second_word, " updated "))
        return MAIL_UPDATED;
    if (starts_with(text, "https://") && starts_with(second_word, " closed "))
        return MAIL_CLOSED;
    if (starts_with(text, "https://") && starts_with(second_word, " reopened "))
        return MAIL_REOPENED;
    if (starts_with(second_word, wrote) || starts_with(second_word, " commented:"))
        return mail_type_is_person(text, second_word - text) ? MAIL_COMMENT : MAIL_OTHER;
    if (strspn(text, "=") == INLINE_COMMENT_RULE)
        return MAIL_COMMENT;
    if (starts_with(text, "Today's Topics:") ||
        (starts_with(text, "Send ") &&
         starts_with(second_word + 1 + strcspn(second_word + 1, " \n"),
                     " mailing list submissions")))
        return MAIL_PLAIN_DIGEST;
    return MAIL_OTHER;
}
