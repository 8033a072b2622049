/* Tells the type of a mail from the first line of its text. */
#pragma once

#include <glib.h>

typedef enum {
    MAIL_UNKNOWN, /* the line opens none of these */
    MAIL_OTHER,   /* known, and of no use */
    MAIL_REPORT,
    MAIL_BLAME, /* Buildbot's own mail about a failed build */
    MAIL_COMMIT,
    MAIL_SUMMARY,
    MAIL_CREATED,
    MAIL_UPDATED,
    MAIL_CLOSED,
    MAIL_REOPENED,
    MAIL_COMMENT, /* on the PR, on a line of its code, or in a review */
    MAIL_BOT_COMMENT,
    MAIL_PLAIN_DIGEST,
} MailType;

/* A comment by the login `reporter` is a report. If that is NULL, anyone's comment is. */
MailType mail_type_of(const char *text, const char *reporter);

/* Whether the first `length` bytes of `login` are not named like a bot. */
gboolean mail_type_is_person(const char *login, gsize length);
