/* Compares what one reader was last told with what is true now, and makes a mail wherever the two
 * differ. It does not write to the store. */
#pragma once

#include "alert/news.h"
#include "edition/envelope.h"

typedef struct {
    const Recipient *reader;
    GPtrArray *records;   /* AlertRecord *: all of the reader's, as they stand after the mails */
    GPtrArray *mails;     /* ComposedMail *, in the order of sending */
    GPtrArray *withdrawn; /* char *: the Message-IDs of waiting mails that are no longer true */
} AlertPlan;

/* Takes a reference to the reader's `records`, and changes them. With `is_adoption`, the reader is
 * taken to know all that is true, and gets no mail. Fails if a template does. */
AlertPlan *plan_new(const Context *context, const News *news, const Recipient *reader,
                    GPtrArray *records, gboolean is_adoption, GError **error);
void plan_free(AlertPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AlertPlan, plan_free)
