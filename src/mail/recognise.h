/* From a raw mail to what it tells us. No I/O. */
#pragma once

#include "model/parsed_mail.h"
#include "model/raw_mail.h"

/* Raise this with any change to how reports or intents are read: stored ones are read again. */
#define RECOGNISE_VERSION 1

/* ParsedMail *: none for most mail, several for a digest or a forward. No time is later than `now`.
 * Reports come without causes. */
GPtrArray *recognise_mail(const RawMail *mail, gint64 now);
