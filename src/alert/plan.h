/* Compares what one reader was last told with what is true now, and makes a mail wherever the two
 * differ. */
#pragma once

#include "alert/news.h"

/* Changes the reader's `records`, and stores them in the transaction that puts the mails into the
 * outbox. With `is_adoption`, the reader is taken to know all that is true, and gets no mail. Fails
 * if a template or the store does. */
gboolean plan_alerts(const Context *context, const News *news, const Recipient *reader,
                     GPtrArray *records, gboolean is_adoption, GError **error);
