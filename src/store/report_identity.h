/* Decides which stored report a mail or a watched build is.
 *
 * Buildbot uses its build numbers again after a reset. So two mails with the same master, builder
 * and number are one report only if they have the same PR or lie within 30 days, or if other mails
 * connect them in that way. */
#pragma once

#include "model/parsed_mail.h"
#include "store/store.h"

/* Returns the serial of the mail's report, or 0 if it is new. If the mail connects several reports,
 * they are merged first, so that the order of mail does not matter. */
gint64 report_identity_find(Store *store, const ParsedMail *parsed);

/* The same for a build that ended at `time`. Nothing is merged. */
gint64 report_identity_find_build(Store *store, const char *master, const char *builder,
                                  gint64 number, gint64 time);

/* Deletes a report, whose mails, ids and alerts go to the one that is kept. */
void report_identity_merge(Store *store, gint64 kept_serial, gint64 other_serial);

/* Dates the report back to `time`, unless it is older. */
void report_identity_set_time(Store *store, gint64 serial, gint64 time);

/* Records that the mail told of its report, which has its serial. The report takes the time of its
 * earliest mail. */
void report_identity_add_mail(Store *store, const ParsedMail *parsed);
