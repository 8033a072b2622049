#include "source/sink.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/moment.h"
#include "mail/triage.h"

/* Mail from this long before `since` is kept, since it names the authors of PRs that fail later. */
#define LEAD_TIME (2 * WEEK)

#define SINK_ERROR g_quark_from_static_string("botdigest-sink-error")

static gboolean mark_error(GError **error)
{
    if (error && *error && (*error)->domain == BOTDIGEST_ERROR)
        (*error)->domain = SINK_ERROR;
    return FALSE;
}

gboolean sink_caused(const GError *error)
{
    return error && error->domain != BOTDIGEST_ERROR;
}

void sink_restore_error(GError *error)
{
    if (error && error->domain == SINK_ERROR)
        error->domain = BOTDIGEST_ERROR;
}

gsize sink_wanted(const SourceSink *sink, const Headers *headers, gsize length)
{
    return sink->wanted ? sink->wanted(headers, length, sink->reporter) : TRIAGE_WHOLE;
}

gboolean sink_skip_mail(const SourceSink *sink)
{
    if (sink->skipped)
        sink->skipped(sink->data);
    return TRUE;
}

gboolean sink_put_mail(const SourceSink *sink, gint64 since, RawMail mail, GError **error)
{
    mail.oversized = mail.length > LIMIT_MAIL_BYTES;
    mail.length = MIN(mail.length, LIMIT_MAIL_BYTES);
    Headers headers =
        mail.headers && !mail.oversized ? *mail.headers : headers_of(mail.bytes, mail.length);
    mail.headers = &headers;
    /* Only the mail's own date counts: times in separators and file names are often invented. */
    mail.date = mail.date ? mail.date : headers_time(&headers);
    if (since && mail.date && mail.date < since - LEAD_TIME)
        return sink_skip_mail(sink);
    return sink->mail(&mail, sink->data, error) || mark_error(error);
}

gboolean sink_checkpoint(const SourceSink *sink, const char *cursor, GError **error)
{
    return !sink->checkpoint || sink->checkpoint(cursor, sink->data, error) || mark_error(error);
}
