/* Parses the mails that say who wrote a PR and what it changes. */
#pragma once

#include "mail/body.h"
#include "mail/mail_type.h"
#include "mail/subject.h"
#include "model/project.h"
#include "model/pull.h"

/* For MAIL_SUMMARY, MAIL_CREATED and MAIL_UPDATED. NULL if the mail tells nothing, or is about
 * another repository, whose mail may share the list and whose PRs have numbers of their own. */
PullFacts *pull_mail_parse(const MailBody *body, const Subject *subject, MailType type,
                           const Project *project);

/* Returns the "owner/name" of the PR whose thread the mail is in, or NULL if it does not say. */
char *pull_mail_thread_repository(const Headers *headers);
