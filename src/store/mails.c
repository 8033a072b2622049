#include "store/mails.h"

#include "base/list.h"
#include "mail/recognise.h"
#include "mail/report_mail.h"
#include "store/sql.h"

#include <string.h>

/* The numbers are stored. */
enum { QUALITY_LOSSY = 1, QUALITY_WHOLE, QUALITY_WITH_AUTHORS };

void mails_kept_free(KeptMail *mail)
{
    g_bytes_unref(mail->bytes);
    g_free(mail->source);
    g_free(mail);
}

gboolean mails_keep_if_better(Store *store, const ParsedMail *parsed)
{
    const Report *report = parsed->report;
    int quality = parsed->lossy          ? QUALITY_LOSSY
                  : report->authors->len ? QUALITY_WITH_AUTHORS
                                         : QUALITY_WHOLE;
    /* Of two alike, the shorter was caught while it was being written. */
    gint64 log_bytes = (gint64)strlen(report->log);
    if (sql_value(store,
                  "SELECT (quality, log_bytes) >= (?, ?) FROM report_mails "
                  "WHERE report = ? AND from_list = ?",
                  NUMBER(quality), NUMBER(log_bytes), NUMBER(report->serial),
                  NUMBER(report->from_list)))
        return FALSE;
    gsize length = 0;
    const void *mail = g_bytes_get_data(parsed->mail, &length);
    return sql_run(store, "REPLACE INTO report_mails VALUES (?, ?, ?, ?, ?)",
                   NUMBER(report->serial), NUMBER(report->from_list), NUMBER(quality),
                   NUMBER(log_bytes), PACKED(mail, length)) > 0;
}

static KeptMail *read_kept(const Query *row)
{
    KeptMail *mail = g_new(KeptMail, 1);
    *mail = (KeptMail){sql_unpack(row, 0), sql_int(row, 1), sql_number(row, 2), sql_text(row, 3)};
    return mail;
}

GPtrArray *mails_of_report(Store *store, gint64 serial)
{
    GPtrArray *mails = list_new(mails_kept_free);
    g_auto(Query) row = sql_query(store,
                                  "SELECT mail, quality = ?, time, NULL FROM report_mails "
                                  "JOIN reports ON serial = report WHERE report = ? "
                                  "ORDER BY report_mails.from_list DESC",
                                  NUMBER(QUALITY_LOSSY), NUMBER(serial));
    while (sql_next(&row))
        g_ptr_array_add(mails, read_kept(&row));
    return mails;
}

GPtrArray *mails_recognise(const KeptMail *mail)
{
    RawMail raw = {.lossy = mail->lossy, .arrival = mail->time, .place = "a stored mail"};
    raw.bytes = g_bytes_get_data(mail->bytes, &raw.length);
    return recognise_mail(&raw, mail->time);
}

Report *mails_parse_report(Store *store, gint64 serial)
{
    g_autoptr(GPtrArray) mails = mails_of_report(store, serial);
    g_autoptr(GPtrArray) parsed_mails = mails->len ? mails_recognise(mails->pdata[0]) : NULL;
    ParsedMail *own = parsed_mails && parsed_mails->len ? parsed_mails->pdata[0] : NULL;
    if (!own || !own->report)
        return NULL;
    own->report->serial = serial;
    return g_steal_pointer(&own->report);
}

char *mails_excerpt(Store *store, gint64 serial)
{
    g_auto(Query) row = sql_query(
        store, "SELECT mail FROM report_mails WHERE report = ? AND from_list = 1", NUMBER(serial));
    g_autoptr(GBytes) mail = sql_next(&row) ? sql_unpack(&row, 0) : NULL;
    g_autoptr(MailBody) body =
        mail ? body_parse(g_bytes_get_data(mail, NULL), g_bytes_get_size(mail), 0) : NULL;
    char *log = body ? report_mail_fenced_log(body) : NULL;
    if (log)
        return log;
    g_autoptr(Report) report = mails_parse_report(store, serial);
    return report ? g_steal_pointer(&report->log) : NULL;
}

GPtrArray *mails_set_aside(Store *store, gint64 after, gint64 since, gint64 until)
{
    GPtrArray *mails = list_new(set_aside_free);
    g_auto(Query) row =
        sql_query(store,
                  "SELECT serial, time, subject, problem FROM set_aside WHERE serial > ? "
                  "AND time >= ? AND time < ? ORDER BY time, subject, mail_key",
                  NUMBER(after), NUMBER(since), NUMBER(until));
    while (sql_next(&row)) {
        SetAside *mail = g_new(SetAside, 1);
        *mail = (SetAside){sql_number(&row, 0), sql_number(&row, 1), sql_text(&row, 2),
                           sql_text(&row, 3)};
        g_ptr_array_add(mails, mail);
    }
    return mails;
}

KeptMail *mails_get_set_aside(Store *store, gint64 serial)
{
    g_auto(Query) row = sql_query(
        store, "SELECT mail, lossy, time, source FROM set_aside WHERE serial = ?", NUMBER(serial));
    return sql_next(&row) ? read_kept(&row) : NULL;
}
