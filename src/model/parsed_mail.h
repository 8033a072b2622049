/* The result of parsing one mail, ready to be stored. */
#pragma once

#include "model/pull.h"
#include "model/report.h"

/* Exactly one of report, commit, facts, event and problem is set. */
typedef struct {
    Report *report;
    Commit *commit;
    PullFacts *facts;
    PullEvent *event;
    char *problem; /* why a mail that may be a report was set aside */

    gint64 time;
    gboolean undated; /* its date is missing or in the future, so `time` is when it was read */
    gboolean lossy;

    /* For a report or a problem. */
    GBytes *mail;
    char *subject;
    char *place;    /* where it was read */
    char *mail_key; /* equal for one mail in every form, different for a cross-post */
    int occurrence; /* 2 for the second mail with this key in one input */
} ParsedMail;

void parsed_mail_free(ParsedMail *parsed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ParsedMail, parsed_mail_free)

/* Roughly the memory that it holds. */
gsize parsed_mail_size(const ParsedMail *parsed);

/* A mail that was kept, but gave no report. */
typedef struct {
    gint64 serial;
    gint64 time;
    char *subject;
    char *problem;
} SetAside;

void set_aside_free(SetAside *mail);
