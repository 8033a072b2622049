/* Writes mails as an mbox whose "From " lines are escaped reversibly. */
#pragma once

#include "store/mails.h"
#include "view/selection.h"

#include <stdio.h>

/* A lossy mail gets pipermail's separator, so that it reads back as lossy and a whole copy can
 * still replace it. */
void mboxrd_write_mail(const KeptMail *mail, FILE *out);

/* The kept mails of each report, oldest first. Stops early when `out` has failed. */
void mboxrd_write_reports(Store *store, const Selection *selection, FILE *out);
