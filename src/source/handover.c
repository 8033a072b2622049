#include "source/handover.h"

#include "base/limits.h"
#include "base/moment.h"
#include "mail/headers.h"
#include "mail/triage.h"

/* Earlier mail that is at hand anyway tells whose the PRs are that are reported on later. */
#define LEAD_TIME (2 * WEEK)

gsize source_sink_wanted(const SourceSink *sink, const char *start, gsize length)
{
    return sink->wanted ? sink->wanted(start, length) : TRIAGE_WHOLE;
}

gboolean source_sink_mail(const SourceSink *sink, gint64 since, RawMail mail, GError **error)
{
    mail.oversized = mail.length > LIMIT_MAIL_BYTES;
    mail.length = MIN(mail.length, LIMIT_MAIL_BYTES);
    if (since) {
        /* Separators and file names are too often made up for their times to rule a mail out. */
        Headers headers = headers_of(mail.bytes, mail.length);
        gint64 time = headers_time(&headers);
        if (time && time < since - LEAD_TIME)
            return TRUE;
    }
    return sink->mail(&mail, sink->data, error);
}
