/* The mail that announces a commit. */
#pragma once

#include "mail/letter.h"
#include "mail/subject.h"
#include "model/commit.h"

/* NULL unless it tells of a commit on llvm-project's main branch. Does not set the time. */
Commit *commit_mail_parse(const Letter *letter, const Subject *subject);
