/* How many mails were read, by what each gave. A digest counts as the useful mails in it. */
#pragma once

#include "model/parsed_mail.h"

typedef enum {
    COUNTED_REPORT,
    COUNTED_COMMIT,
    COUNTED_PULL, /* a PR's author and files, or that it was closed or reopened */
    COUNTED_COMMENT,
    COUNTED_SET_ASIDE,
    COUNTED_OTHER,
    COUNTED_TYPES,
} CountedType;

/* Indexed by CountedType; NULL-terminated. They are stored, and are keys in JSON. */
extern const char *const mail_counts_names[];

typedef struct {
    gint64 of[COUNTED_TYPES];
} MailCounts;

CountedType mail_counts_type_of(const ParsedMail *parsed);
gint64 mail_counts_total(const MailCounts *counts);

/* Returns "9 mails: 1 report, 2 commits, 0 about PRs, 1 comment, 0 set aside, 5 other". */
char *mail_counts_describe(const MailCounts *counts);
