/* Turns a raw mail into the reports, commits, PR facts and comments in it. It does no I/O. */
#pragma once

#include "model/parsed_mail.h"
#include "model/project.h"
#include "model/raw_mail.h"

/* Raise this with any change to how reports or intents are read: stored ones are read again. */
#define RECOGNISE_VERSION 7

/* ParsedMail *: none for most mail, several for a digest or a forward. No time is later than `now`.
 * Reports come without causes. */
GPtrArray *recognise_mail(const RawMail *mail, const Project *project, gint64 now);

/* Reads a report's stored mail again, whoever was the reporter then. The result has its log but no
 * causes. Returns NULL if today's rules no longer read it as a report. */
Report *recognise_report(const RawMail *mail, const Project *project);

/* Returns only the log of that report, in a third of the time. */
char *recognise_log(const RawMail *mail);
