/* The mails that are kept whole: each report's best copy by either route, and those set aside.
 * Also the counts of all mail read. */
#pragma once

#include "model/mail_counts.h"
#include "model/raw_mail.h"
#include "store/store.h"

typedef struct {
    RawMail raw;   /* its `arrival` is the time of the report, or of the mail that was set aside */
    GBytes *bytes; /* what `raw` points into */
    char *source;  /* of a mail that was set aside; NULL if it was imported */
} KeptMail;

void mails_kept_free(KeptMail *mail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeptMail, mails_kept_free)

/* Keeps the mail of a filed report, unless as good a copy is there. */
gboolean mails_keep_if_better(Store *store, const ParsedMail *parsed);

/* KeptMail *: the list's mail first, then the blame mail. Either may be missing. */
GPtrArray *mails_of_report(Store *store, gint64 serial);

gboolean mails_has_report(Store *store, gint64 serial);

/* Only the first of those; NULL if there is none. */
KeptMail *mails_best_of_report(Store *store, gint64 serial);

/* SetAside *, oldest first: those with a serial above `after`, dated from `since` up to `until`. */
GPtrArray *mails_set_aside(Store *store, gint64 after, gint64 since, gint64 until);

/* NULL if it is gone. */
KeptMail *mails_get_set_aside(Store *store, gint64 serial);

/* Returns the `time` that the mail had when it was first given to this function. Retention does not
 * delete that, or a mail with no usable date would be new again each time that it is read. */
gint64 mails_first_time(Store *store, const char *mail_key, gint64 time);

/* `source` is a source's name, or NULL for an import. */
void mails_add_counts(Store *store, const char *source, const MailCounts *counts);

/* Returns the counts of one source, or of all sources and imports if `source` is NULL. A mail that
 * was read twice counts twice. */
MailCounts mails_counts(Store *store, const char *source);
