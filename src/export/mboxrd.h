/* Writes mails as an mbox whose "From " lines are escaped reversibly. */
#pragma once

#include "model/raw_mail.h"

#include <stdio.h>

/* Writes one mail, with its `arrival` on the separator. A lossy mail gets pipermail's separator, so
 * that it reads back as lossy and a whole copy can still replace it. */
void mboxrd_write(const RawMail *mail, FILE *out);

/* Writes a mail from compose_mail, with LF line ends. */
void mboxrd_write_composed(const char *mail, gint64 time, FILE *out);
