/* The mails that say who wrote a PR and what it changes. */
#pragma once

#include "mail/letter.h"
#include "mail/opening.h"
#include "mail/subject.h"
#include "model/pull.h"

/* For OPENING_SUMMARY, OPENING_CREATED and OPENING_UPDATED. NULL if the mail tells nothing. */
PullFacts *pull_mail_parse(const Letter *letter, const Subject *subject, Opening opening);

/* Whether `url` (may be NULL) lies in one of LLVM's other repositories, whose mail shares the
 * list and whose PRs have numbers of their own. */
gboolean pull_mail_is_other_repository(const char *url);
