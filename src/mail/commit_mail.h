/* The mail that announces a commit. */
#pragma once

#include "mail/body.h"
#include "mail/subject.h"
#include "model/commit.h"

/* Whether the start of a mail's text reaches the diff, before which stands all that is read. */
gboolean commit_mail_is_complete(const char *text);

/* NULL unless it tells of a commit on llvm-project's main branch. Does not set the time. */
Commit *commit_mail_parse(const MailBody *body, const Subject *subject);
