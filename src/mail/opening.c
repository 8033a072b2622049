#include "mail/opening.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

const char *opening_skip_space(const char *text)
{
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    return text + strspn(text, " \t\r\n");
}

static gboolean starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

Opening opening_of(const char *text)
{
    static const char report[] = "llvm-ci wrote:";
    text = opening_skip_space(text);
    const char *second_word = text + strcspn(text, " \n");
    /* Some mail clients open a reply with these same words, and quote what follows. */
    if (starts_with(text, report))
        return *opening_skip_space(text + strlen(report)) == '>' ? OPENING_OTHER : OPENING_REPORT;
    if (starts_with(text, "The Buildbot has detected a new failure") ||
        starts_with(text, "The Buildbot has detected a failed build"))
        return OPENING_BLAME;
    if (starts_with(text, "Author:"))
        return OPENING_COMMIT;
    if (starts_with(text, "llvmbot wrote:"))
        return OPENING_SUMMARY;
    if (starts_with(text, "https://") && starts_with(second_word, " created "))
        return OPENING_CREATED;
    if (starts_with(text, "https://") && starts_with(second_word, " updated "))
        return OPENING_UPDATED;
    if (starts_with(text, "Today's Topics:") ||
        (starts_with(text, "Send ") &&
         starts_with(second_word + 1 + strcspn(second_word + 1, " \n"),
                     " mailing list submissions")))
        return OPENING_PLAIN_DIGEST;
    return OPENING_OTHER;
}
