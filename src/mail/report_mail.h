/* Parses the two kinds of mail that report a failed build. Neither function sets the time or the
 * causes. An error says what the mail lacks. */
#pragma once

#include "mail/body.h"
#include "mail/subject.h"
#include "model/project.h"
#include "model/report.h"

/* The reporter's comment on a PR, with or without the <details> around its log. */
Report *report_mail_parse_comment(const MailBody *body, const Subject *subject,
                                  const Project *project, GError **error);

/* Buildbot's direct mail to the people on a blamelist or to a builder's owner, in LLVM's layout or
 * a stock one. */
Report *report_mail_parse_blame(const MailBody *body, const char *subject, const Project *project,
                                GError **error);

/* Only the log of a comment; NULL unless it has the usual layout. */
char *report_mail_fenced_log(const MailBody *body);
