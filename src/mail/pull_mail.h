/* Parses the mails that say who wrote a PR and what it changes. */
#pragma once

#include "mail/body.h"
#include "mail/mail_type.h"
#include "mail/subject.h"
#include "model/pull.h"

/* For MAIL_SUMMARY, MAIL_CREATED and MAIL_UPDATED. NULL if the mail tells nothing. */
PullFacts *pull_mail_parse(const MailBody *body, const Subject *subject, MailType type);

/* Whether `url` (may be NULL) lies in one of LLVM's other repositories, whose mail shares the
 * list and whose PRs have numbers of their own. */
gboolean pull_mail_is_other_repository(const char *url);
