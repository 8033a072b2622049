#include "mail/recognise.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"
#include "mail/commit_mail.h"
#include "mail/plain_digest.h"
#include "mail/pull_mail.h"
#include "mail/report_mail.h"
#include "mail/triage.h"

#include <string.h>

#define MAIL_KEY_DIGITS 20
#define USUAL_COMMIT_BYTES (2 * KIB) /* before the diff */

typedef struct {
    const RawMail *mail;
    const Letter *letter;
    const char *subject_line;
    const Subject *subject;
    gint64 time;
    GPtrArray *findings;
    GQueue *inner; /* Inner * */
} Reading;

/* A mail inside another. It waits until the outer one is done with, so that memory does not grow
 * with the nesting. */
typedef struct {
    GBytes *bytes;
    gboolean lossy;
    gint64 arrival;
    int depth;
} Inner;

static Finding *add_finding(const Reading *reading)
{
    Finding *finding = g_new0(Finding, 1);
    finding->time = reading->time;
    finding->lossy = reading->mail->lossy;
    g_ptr_array_add(reading->findings, finding);
    return finding;
}

/* A cross-post has the same Message-ID, but each list puts its name into Subject or From. */
static char *mail_key(const Reading *reading)
{
    const Head *head = &reading->letter->head;
    g_autofree char *id = head_raw(head, "Message-ID");
    g_autofree char *from = head_raw(head, "From");
    g_autofree char *content = NULL;
    if (!id || !*id)
        content = g_compute_checksum_for_data(G_CHECKSUM_SHA1,
                                              (const guchar *)reading->mail->bytes + head->length,
                                              reading->mail->length - head->length);
    const char *list = reading->subject->list                ? reading->subject->list
                       : from && strstr(from, "cfe-commits") ? "cfe-commits"
                                                             : "";
    g_autofree char *identity =
        g_strdup_printf("%s %s %d", content ? content : id, list, reading->subject->pr);
    return text_hash(identity, MAIL_KEY_DIGITS);
}

static Finding *add_kept_mail(const Reading *reading)
{
    Finding *finding = add_finding(reading);
    finding->mail = g_bytes_new(reading->mail->bytes, reading->mail->length);
    finding->subject = g_strdup(reading->subject_line ? reading->subject_line : "(no subject)");
    finding->mail_key = mail_key(reading);
    finding->place = g_strdup(reading->mail->place);
    finding->occurrence = 1;
    return finding;
}

static void read_report(const Reading *reading, Opening opening)
{
    g_autoptr(GError) error = NULL;
    Finding *finding = add_kept_mail(reading);
    finding->report = opening == OPENING_BLAME
                          ? report_mail_parse_blame(reading->letter, &error)
                          : report_mail_parse_comment(reading->letter, reading->subject, &error);
    if (finding->report)
        finding->report->time = finding->time;
    else
        finding->problem = g_strdup(error->message);
}

static void queue_inner_mails(const Reading *reading, const GPtrArray *mails, gboolean lossy)
{
    EACH (GBytes, bytes, mails) {
        Inner inner = {g_bytes_ref(bytes), lossy, reading->time, reading->letter->depth + 1};
        g_queue_push_tail(reading->inner, g_memdup2(&inner, sizeof inner));
    }
}

static void read_text(const Reading *reading)
{
    const Letter *letter = reading->letter;
    Opening opening = opening_of(letter->text);
    Commit *commit = NULL;
    PullFacts *facts = NULL;
    if (opening == OPENING_REPORT || opening == OPENING_BLAME) {
        if (!reading->subject->is_reply)
            read_report(reading, opening);
    } else if (opening == OPENING_COMMIT) {
        commit = commit_mail_parse(letter, reading->subject);
    } else if (opening == OPENING_PLAIN_DIGEST ||
               (opening == OPENING_OTHER && text_matches("*Digest, Vol*", reading->subject_line))) {
        g_autoptr(GPtrArray) mails = plain_digest_split(letter->text);
        queue_inner_mails(reading, mails, TRUE);
    } else if (opening != OPENING_OTHER) {
        facts = pull_mail_parse(letter, reading->subject, opening);
    }
    if (commit) {
        commit->time = reading->time;
        add_finding(reading)->commit = commit;
    }
    if (facts)
        add_finding(reading)->facts = facts;
}

/* Sources may hand over more than was wanted; the facts must not depend on that. */
static Letter *decode(const RawMail *mail, const Head *head, gsize wanted, int depth)
{
    gsize body = MIN(wanted, mail->length - head->length);
    if (wanted == TRIAGE_COMMIT && body > USUAL_COMMIT_BYTES) {
        g_autoptr(Letter) start =
            letter_parse(mail->bytes, head->length + USUAL_COMMIT_BYTES, depth);
        if (start->text && commit_mail_is_complete(start->text))
            return g_steal_pointer(&start);
    }
    return letter_parse(mail->bytes, head->length + body, depth);
}

static void read_mail(const RawMail *mail, int depth, gint64 now, GPtrArray *findings,
                      GQueue *inner)
{
    gsize wanted = triage_wanted(mail->bytes, mail->length);
    Head head = head_of(mail->bytes, mail->length);
    g_autofree char *own = wanted ? head_raw(&head, "X-Botdigest") : NULL;
    if (!wanted || own)
        return;
    g_autoptr(Letter) letter = decode(mail, &head, wanted, depth);
    g_autofree char *subject_line = head_text(&head, "Subject");
    g_auto(Subject) subject = subject_parse(subject_line);
    gint64 time = head_time(&head);
    time = time ? time : mail->arrival > 0 ? mail->arrival : now;
    Reading reading = {mail, letter, subject_line, &subject, MIN(time, now), findings, inner};

    if (letter->text)
        read_text(&reading);
    if (letter->excess)
        add_kept_mail(&reading)->problem = g_strdup(letter->excess);
    queue_inner_mails(&reading, letter->attached, mail->lossy);
    if (mail->oversized && wanted == TRIAGE_WHOLE)
        g_warning("%s: larger than the limit of %zu MiB; only its start was read", mail->place,
                  LIMIT_MAIL_BYTES / MIB);
}

GPtrArray *recognise_mail(const RawMail *mail, gint64 now)
{
    GPtrArray *findings = list_new(finding_free);
    GQueue queue = G_QUEUE_INIT;
    read_mail(mail, 0, now, findings, &queue);
    while (!g_queue_is_empty(&queue)) {
        g_autofree Inner *inner = g_queue_pop_head(&queue);
        g_autoptr(GBytes) bytes = inner->bytes;
        RawMail raw = {.lossy = inner->lossy, .arrival = inner->arrival, .place = mail->place};
        raw.bytes = g_bytes_get_data(bytes, &raw.length);
        if (raw.bytes)
            read_mail(&raw, inner->depth, now, findings, &queue);
    }
    return findings;
}
