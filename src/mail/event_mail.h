/* Parses the mails that tell of a comment on a PR, or that it was closed or reopened. */
#pragma once

#include "mail/body.h"
#include "mail/mail_type.h"
#include "mail/subject.h"
#include "model/pull_event.h"

/* For MAIL_COMMENT, MAIL_CLOSED and MAIL_REOPENED. The result has no time. Returns NULL if the mail
 * does not say which PR it is about, or if a comment is a bot's or has no words of its own. */
PullEvent *event_mail_parse(const MailBody *body, const Subject *subject, MailType type);
