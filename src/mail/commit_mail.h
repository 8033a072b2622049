/* Parses the mail that announces a commit. */
#pragma once

#include "mail/body.h"
#include "mail/subject.h"
#include "model/commit.h"
#include "model/project.h"

/* Whether `text` reaches the diff. Nothing after that point is needed. */
gboolean commit_mail_is_complete(const char *text);

/* NULL unless it tells of a commit in the project's repository and branch. Sets neither the time
 * nor the intent. */
Commit *commit_mail_parse(const MailBody *body, const Subject *subject, const Project *project);
