#include "store/mails.h"

#include "base/list.h"
#include "base/text.h"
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
    /* Of two alike, the shorter was caught while it was being written. The PR only breaks a tie. */
    gint64 log_bytes = (gint64)strlen(report->log);
    if (sql_value(store,
                  "SELECT (quality, log_bytes, pr) >= (?, ?, ?) FROM report_mails "
                  "JOIN reports ON serial = report WHERE report = ? AND report_mails.from_list = ?",
                  NUMBER(quality), NUMBER(log_bytes), NUMBER(report->pr), NUMBER(report->serial),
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
    *mail = (KeptMail){
        {.lossy = sql_int(row, 1), .arrival = sql_number(row, 2), .place = "a stored mail"},
        sql_unpack(row, 0),
        sql_text(row, 3)};
    mail->raw.bytes = g_bytes_get_data(mail->bytes, &mail->raw.length);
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

gboolean mails_has_report(Store *store, gint64 serial)
{
    return sql_value(store, "SELECT 1 FROM report_mails WHERE report = ?", NUMBER(serial)) != 0;
}

KeptMail *mails_best_of_report(Store *store, gint64 serial)
{
    g_autoptr(GPtrArray) mails = mails_of_report(store, serial);
    return mails->len ? g_ptr_array_steal_index(mails, 0) : NULL;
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

gint64 mails_first_time(Store *store, const char *mail_key, gint64 time)
{
    sql_run(store,
            "INSERT INTO undated_mails VALUES (?1, ?2) ON CONFLICT DO UPDATE SET time = ?2 "
            "WHERE time > ?2",
            TEXT(mail_key), NUMBER(time));
    return sql_value(store, "SELECT time FROM undated_mails WHERE mail_key = ?", TEXT(mail_key));
}

void mails_add_counts(Store *store, const char *source, const MailCounts *counts)
{
    for (int type = 0; type < COUNTED_TYPES; type++)
        if (counts->of[type])
            sql_run(store,
                    "INSERT INTO mail_counts VALUES (?, ?, ?3) "
                    "ON CONFLICT DO UPDATE SET count = count + ?3",
                    TEXT(source ? source : ""), TEXT(mail_counts_names[type]),
                    NUMBER(counts->of[type]));
}

MailCounts mails_counts(Store *store, const char *source)
{
    MailCounts counts = {0};
    g_auto(Query) row =
        sql_query(store, "SELECT type, count FROM mail_counts WHERE source = coalesce(?, source)",
                  TEXT(source));
    while (sql_next(&row)) {
        int type = text_choice(sql_peek(&row, 0), mail_counts_names);
        counts.of[type < 0 ? COUNTED_OTHER : type] += sql_number(&row, 1);
    }
    return counts;
}
