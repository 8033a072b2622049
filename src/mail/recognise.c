#include "mail/recognise.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "mail/commit_mail.h"
#include "mail/event_mail.h"
#include "mail/opening.h"
#include "mail/plain_digest.h"
#include "mail/pull_mail.h"
#include "mail/report_mail.h"
#include "mail/triage.h"

#include <string.h>

#define MAIL_KEY_DIGITS 20
#define INNER_MAIL_ITEMS 10 /* what an inner mail counts as, before its own parts */

typedef struct {
    const RawMail *mail;
    const Project *project;
    const MailBody *body;
    const char *subject_line;
    const Subject *subject;
    gint64 time;
    gboolean undated;
    GPtrArray *parsed_mails;
    GQueue *inner; /* InnerMail * */
} MailReader;

/* A mail inside another. It waits until the outer one is done with, so that memory does not grow
 * with the nesting. */
typedef struct {
    GBytes *bytes;
    gboolean lossy;
    gint64 arrival;
    int depth;
} InnerMail;

static ParsedMail *add_parsed_mail(const MailReader *reader)
{
    ParsedMail *parsed = g_new0(ParsedMail, 1);
    parsed->time = reader->time;
    parsed->undated = reader->undated;
    parsed->lossy = reader->mail->lossy;
    g_ptr_array_add(reader->parsed_mails, parsed);
    return parsed;
}

/* A cross-post has the same Message-ID, but each list puts its name into Subject or From. */
static char *mail_key(const MailReader *reader)
{
    const Headers *headers = &reader->body->headers;
    g_autofree char *id = headers_raw(headers, "Message-ID");
    g_autofree char *from = headers_raw(headers, "From");
    g_autofree char *content = NULL;
    if (!id || !*id)
        content = g_compute_checksum_for_data(G_CHECKSUM_SHA1,
                                              (const guchar *)reader->mail->bytes + headers->length,
                                              reader->mail->length - headers->length);
    const char *list = reader->subject->list                 ? reader->subject->list
                       : from && strstr(from, "cfe-commits") ? "cfe-commits"
                                                             : "";
    g_autofree char *identity =
        g_strdup_printf("%s %s %d", content ? content : id, list, reader->subject->pr);
    return text_hash(identity, MAIL_KEY_DIGITS);
}

static ParsedMail *add_kept_mail(const MailReader *reader)
{
    ParsedMail *parsed = add_parsed_mail(reader);
    parsed->mail = g_bytes_new(reader->mail->bytes, reader->mail->length);
    parsed->subject = g_strdup(reader->subject_line ? reader->subject_line : "(no subject)");
    parsed->mail_key = mail_key(reader);
    parsed->place = g_strdup(reader->mail->place);
    parsed->occurrence = 1;
    return parsed;
}

static void read_report(const MailReader *reader, MailType type)
{
    g_autoptr(GError) error = NULL;
    ParsedMail *parsed = add_kept_mail(reader);
    parsed->report =
        type == MAIL_BLAME
            ? report_mail_parse_blame(reader->body, reader->subject_line, reader->project, &error)
            : report_mail_parse_comment(reader->body, reader->subject, reader->project, &error);
    if (parsed->report)
        parsed->report->time = parsed->time;
    else
        parsed->problem = g_strdup(error->message);
}

static void queue_inner_mails(const MailReader *reader, const GPtrArray *mails, gboolean lossy)
{
    EACH (GBytes, bytes, mails) {
        InnerMail inner = {g_bytes_ref(bytes), lossy, reader->undated ? 0 : reader->time,
                           reader->body->depth + 1};
        g_queue_push_tail(reader->inner, g_memdup2(&inner, sizeof inner));
    }
}

static void read_plain_digest(const MailReader *reader)
{
    g_autoptr(GPtrArray) mails = plain_digest_split(reader->body->text);
    queue_inner_mails(reader, mails, TRUE);
    if (mails->len == 0 && reader->body->attached->len == 0 && !reader->subject->is_reply)
        add_kept_mail(reader)->problem = g_strdup("it is a digest, but no mail was found in it");
}

static void read_text(const MailReader *reader, MailType type)
{
    const MailBody *body = reader->body;
    Commit *commit = NULL;
    PullFacts *facts = NULL;
    PullEvent *event = NULL;
    if (type == MAIL_REPORT || type == MAIL_BLAME) {
        read_report(reader, type);
    } else if (type == MAIL_COMMIT) {
        commit = commit_mail_parse(body, reader->subject, reader->project);
    } else if (type == MAIL_PLAIN_DIGEST) {
        read_plain_digest(reader);
    } else if (type == MAIL_COMMENT || type == MAIL_CLOSED || type == MAIL_REOPENED) {
        event = event_mail_parse(body, reader->subject, type);
    } else if (type == MAIL_SUMMARY || type == MAIL_CREATED || type == MAIL_UPDATED) {
        facts = pull_mail_parse(body, reader->subject, type, reader->project);
    }
    if (commit) {
        commit->time = reader->time;
        add_parsed_mail(reader)->commit = commit;
    }
    if (facts)
        add_parsed_mail(reader)->facts = facts;
    if (event) {
        event->time = reader->time;
        add_parsed_mail(reader)->event = event;
    }
}

static void set_time(MailReader *reader, gint64 now)
{
    gint64 time = reader->mail->date ? reader->mail->date : headers_time(&reader->body->headers);
    time = time ? time : MAX(reader->mail->arrival, 0);
    reader->undated = !time || time > now + DAY;
    reader->time = time ? MIN(time, now) : now;
}

/* Returns how many items the mail has. */
static gsize read_mail(const RawMail *mail, const Project *project, int depth, gint64 now,
                       GPtrArray *parsed_mails, GQueue *inner)
{
    Headers headers = mail->headers ? *mail->headers : headers_of(mail->bytes, mail->length);
    gsize wanted =
        mail->wanted ? mail->wanted : triage_wanted(&headers, mail->length, project->reporter);
    if (!wanted || headers_field(&headers, "X-Botdigest").length)
        return 0;
    /* Sources may hand over more than was wanted; the facts must not depend on that. */
    g_autoptr(MailBody) body =
        body_parse(&headers, headers.length + MIN(wanted, mail->length - headers.length), depth);
    g_autofree char *subject_line = headers_text(&headers, "Subject");
    g_auto(Subject) subject = subject_parse(subject_line);
    MailReader reader = {
        mail, project, body, subject_line, &subject, .parsed_mails = parsed_mails, .inner = inner};
    set_time(&reader, now);

    Opening opening = opening_of_body(body, project->reporter);
    /* A gateway may send the real mail as an attachment, in the name of its sender. */
    const char *problem = body->excess          ? body->excess
                          : body->attached->len ? NULL
                                                : opening.problem;
    if (!opening.problem)
        read_text(&reader, opening.type);
    if (problem)
        add_kept_mail(&reader)->problem = g_strdup(problem);
    queue_inner_mails(&reader, body->attached, mail->lossy);
    if (mail->oversized && wanted == TRIAGE_WHOLE)
        g_warning("%s: larger than the limit of %zu MiB; only its start was read", mail->place,
                  LIMIT_MAIL_BYTES / MIB);
    return body->items;
}

static void set_aside(const RawMail *mail, gint64 now, const char *problem, GPtrArray *parsed_mails)
{
    MailBody body = {.headers = headers_of(mail->bytes, mail->length)};
    g_autofree char *subject_line = headers_text(&body.headers, "Subject");
    g_auto(Subject) subject = subject_parse(subject_line);
    MailReader reader = {.mail = mail,
                         .body = &body,
                         .subject_line = subject_line,
                         .subject = &subject,
                         .parsed_mails = parsed_mails};
    set_time(&reader, now);
    add_kept_mail(&reader)->problem = g_strdup(problem);
}

GPtrArray *recognise_mail(const RawMail *mail, const Project *project, gint64 now)
{
    GPtrArray *parsed_mails = list_new(parsed_mail_free);
    GQueue queue = G_QUEUE_INIT;
    /* The mails inside share one limit, so that nesting cannot multiply the work. */
    gsize items = read_mail(mail, project, 0, now, parsed_mails, &queue);
    gboolean is_whole = TRUE;
    while (!g_queue_is_empty(&queue)) {
        g_autofree InnerMail *inner = g_queue_pop_head(&queue);
        g_autoptr(GBytes) bytes = inner->bytes;
        RawMail raw = {.lossy = inner->lossy, .arrival = inner->arrival, .place = mail->place};
        raw.bytes = g_bytes_get_data(bytes, &raw.length);
        is_whole = items <= LIMIT_MAIL_ITEMS;
        if (raw.bytes && is_whole)
            items += INNER_MAIL_ITEMS +
                     read_mail(&raw, project, inner->depth, now, parsed_mails, &queue);
    }
    if (!is_whole)
        set_aside(mail, now, BODY_TOO_MANY_ITEMS, parsed_mails);
    return parsed_mails;
}

Report *recognise_report(const RawMail *mail, const Project *project)
{
    Project any_reporter = {project->repository, NULL, project->branch, project->location};
    g_autoptr(GPtrArray) parsed_mails = recognise_mail(mail, &any_reporter, mail->arrival);
    return parsed_mails->len ? g_steal_pointer(&((ParsedMail *)parsed_mails->pdata[0])->report)
                             : NULL;
}

char *recognise_log(const RawMail *mail)
{
    Headers headers = headers_of(mail->bytes, mail->length);
    g_autoptr(MailBody) body = body_parse(&headers, mail->length, 0);
    gboolean is_comment = opening_of_body(body, NULL).type == MAIL_REPORT;
    char *log = is_comment ? report_mail_fenced_log(body) : NULL;
    g_autoptr(Report) report = log ? NULL : recognise_report(mail, &PROJECT_LLVM);
    return report ? g_steal_pointer(&report->log) : log;
}
