#include "alert/plan.h"

#include "alert/model.h"
#include "alert/role.h"
#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "edition/envelope.h"
#include "store/builders.h"
#include "store/delivered.h"
#include "store/outbox.h"

#define ALERTS_A_DAY 10
#define MAILS_A_WEEK 5 /* in one thread, before the one that says so */

typedef struct {
    AlertWriter writer;
    gboolean is_adoption;
    GPtrArray *records;   /* AlertRecord *: all of the reader's, as they stand after the mails */
    GPtrArray *mails;     /* ComposedMail *, in the order of sending */
    GPtrArray *withdrawn; /* char *: the Message-IDs of waiting mails that are no longer true */
    GError *error;
} Planner;

/* What has been mailed in one thread. */
typedef struct {
    const AlertRecord *first, *last; /* NULL if nothing has */
    int all, recent;
} Thread;

static gint64 now_of(const Planner *planner)
{
    return planner->writer.context->now;
}

static Thread thread_of(const Planner *planner, const AlertRecord *member)
{
    Thread thread = {0};
    EACH (const AlertRecord, record, planner->records) {
        if (!member || record->thread != member->thread || !record->message_id)
            continue;
        thread.first = thread.first ? thread.first : record;
        thread.last = record;
        thread.all++;
        thread.recent += record->made > now_of(planner) - NEWS_LONGEST_PAUSE;
    }
    return thread;
}

/* The daily limit counts the threads about other people's changes, and holds back only those. */
static int alerts_left(const Planner *planner, AlertRole role)
{
    int left = ALERTS_A_DAY;
    EACH (const AlertRecord, record, planner->records)
        left -= record->role < ROLE_COLLEAGUE && record->made > now_of(planner) - DAY &&
                thread_of(planner, record).first == record;
    return role < ROLE_COLLEAGUE ? left : G_MAXINT;
}

/* Continues the thread of `told`, or begins one if that is NULL. */
static AlertRecord *add_record(const Planner *planner, const AlertRecord *told)
{
    AlertRecord *record = g_new(AlertRecord, 1);
    *record = (AlertRecord){.recipient = planner->writer.reader->id,
                            .thread = told ? told->thread : 1,
                            .made = now_of(planner),
                            .revert = told ? g_strdup(told->revert) : NULL,
                            .subject = told ? g_strdup(told->subject) : NULL,
                            .changed = TRUE};
    EACH (const AlertRecord, other, planner->records)
        if (!told)
            record->thread = MAX(record->thread, other->thread + 1);
    g_ptr_array_add(planner->records, record);
    return record;
}

static void set_text(AlertRecord *record, char **field, const char *text)
{
    record->changed |= g_strcmp0(*field, text) != 0;
    text_replace(field, g_strdup(text));
}

static void point_at(AlertRecord *record, const Incident *incident)
{
    if (incident && g_strcmp0(record->incident, incident->id) == 0)
        return;
    record->report = incident ? ((const Report *)incident->lead->reports->pdata[0])->serial : 0;
    set_text(record, &record->cause, incident ? incident->lead->cause->id : NULL);
    set_text(record, &record->incident, incident ? incident->id : NULL);
}

static void record_truth(AlertRecord *record, const Truth *truth)
{
    const Incident *lead = truth_lead(truth);
    record->changed |= record->word != truth->word || record->role != truth->role;
    record->word = truth->word;
    record->role = truth->role;
    point_at(record, lead);
    set_text(record, &record->topic, truth->topic);
    set_text(record, &record->closing, lead && lead->closed_by ? lead->closed_by->sha : NULL);
    if (truth->revert)
        set_text(record, &record->revert, truth->revert->commit->sha);
}

/* Makes the mail of a new record. Takes the model. */
static void add_mail(Planner *planner, AlertRecord *record, AlertContent content)
{
    g_autoptr(cJSON) model = content.model;
    Thread thread = thread_of(planner, record);
    g_autofree char *reply = thread.first ? g_strconcat("Re: ", thread.first->subject, NULL) : NULL;
    if (reply)
        json_set_text(model, "subject", reply);
    json_put_known_number(model, "limit",
                          !thread.first && alerts_left(planner, record->role) == 1 ? ALERTS_A_DAY
                                                                                   : 0);
    json_put_flag(model, "is_last", thread.recent == MAILS_A_WEEK);
    /* A breakage that comes back may be told in the same words, and needs another Message-ID. */
    g_autofree char *label = g_strdup_printf("alert.%d", thread.all + 1);
    MailContent mail = {content.template, model, label, TRUE,
                        thread.first ? thread.first->message_id : NULL};
    if (planner->error)
        return;
    ComposedMail *composed =
        envelope_compose(planner->writer.context, planner->writer.reader, &mail, &planner->error);
    if (!composed)
        return;
    composed->follows = thread.last ? g_strdup(thread.last->message_id) : NULL;
    g_ptr_array_add(planner->mails, composed);
    record->message_id = g_strdup(composed->message_id);
    if (!thread.first)
        text_replace(&record->subject, g_strdup(json_text(model, "subject")));
}

/* TRUE if the breakage that the reader knows of has given way to another. One that merely passes
 * sooner than its companions is no news. */
static gboolean has_moved_on(const Planner *planner, const Truth *truth, const AlertRecord *told)
{
    const Incident *known = news_incident_of(planner->writer.news, told), *lead = truth_lead(truth);
    return known && known != lead && (known->state != STATE_GREEN || lead->first > told->made);
}

static gboolean differs(const Planner *planner, const Truth *truth, const AlertRecord *told)
{
    if (!told || (truth->revert && g_strcmp0(truth->revert->commit->sha, told->revert) != 0))
        return TRUE;
    if (alerts_is_open(truth->word) || alerts_is_open(told->word))
        return truth->word != told->word || has_moved_on(planner, truth, told) ||
               (truth->word == WORD_LIKELY && g_strcmp0(truth->topic, told->topic) != 0);
    /* Once it is over, the only possible news is whether it was theirs. */
    return truth->role >= ROLE_COLLEAGUE && told->word != WORD_ENDED &&
           (truth->word == WORD_OVER) != (told->word == WORD_OVER);
}

static gboolean was_ended_by_reader(const Planner *planner, const Truth *truth)
{
    const Incident *lead = truth_lead(truth);
    if (truth->revert || truth->word == WORD_CLEARED || !lead || !lead->closed_by)
        return FALSE;
    g_autoptr(Person) author =
        reverts_commit_author(planner->writer.context->store, lead->lead->pull, lead->closed_by);
    return recipient_is_person(planner->writer.reader, author);
}

/* TRUE if all that has changed is what the reader has said, or that an author disputes it. */
static gboolean was_settled_by_note(const Planner *planner, const Truth *truth,
                                    const AlertRecord *told)
{
    const Incident *known = told ? news_incident_of(planner->writer.news, told) : NULL;
    if (!known || !alerts_is_open(told->word) || truth->revert || truth->word == WORD_LIKELY)
        return FALSE;
    EACH (const Note, note, known->notes) {
        gboolean is_own = recipient_is_person(
            planner->writer.reader, &(Person){.login = note->person, .address = note->person});
        if (note->action == NOTE_NOT_MINE
                ? g_strcmp0(note->pull, told->topic) == 0 &&
                      (truth->word == WORD_CLEARED || truth_lead(truth) == known) &&
                      !incident_is_over(known)
                : is_own && note->action != NOTE_CLAIM && note->action != NOTE_ISSUE &&
                      !alerts_is_open(truth->word) && incident_follows_note(known, note))
            return TRUE;
    }
    return FALSE;
}

/* Takes back the thread's last mail, and returns the record before it, or NULL. */
static AlertRecord *withdraw(const Planner *planner, AlertRecord *waiting)
{
    AlertRecord *before = NULL;
    EACH (AlertRecord, record, planner->records)
        if (record->thread == waiting->thread && record != waiting)
            before = record;
    g_ptr_array_add(planner->withdrawn, g_strdup(waiting->message_id));
    g_ptr_array_remove(planner->records, waiting);
    return before;
}

/* One commit that reverts several of the reader's changes makes one mail. */
static GPtrArray *reverted_together(const Truth *truth, const GPtrArray *truths)
{
    GPtrArray *together = g_ptr_array_new();
    EACH (Truth, other, truths)
        if (other == truth || (!truth->told && !other->told && truth->revert && other->revert &&
                               !alerts_is_open(truth->word) && !alerts_is_open(other->word) &&
                               other->revert->commit == truth->revert->commit))
            g_ptr_array_add(together, other);
    return together;
}

static void tell(Planner *planner, Truth *truth, gboolean has_thread, const GPtrArray *truths)
{
    g_autoptr(GPtrArray) together = reverted_together(truth, truths);
    AlertContent content =
        alert_model_truth(&planner->writer, truth, has_thread ? truth->told : NULL, together);
    AlertRecord *record = add_record(planner, truth->told);
    record_truth(record, truth);
    add_mail(planner, record, content);
    EACH (Truth, other, together) {
        if (other == truth)
            continue;
        other->told = add_record(planner, NULL);
        other->told->message_id = g_strdup(record->message_id);
        other->told->subject = g_strdup(record->subject);
        record_truth(other->told, other);
    }
}

static void plan_truth(Planner *planner, Truth *truth, const GPtrArray *truths)
{
    if (truth->told && truth->told->is_waiting && !planner->is_adoption &&
        differs(planner, truth, truth->told))
        truth->told = withdraw(planner, truth->told);
    AlertRecord *told = truth->told;
    Thread thread = thread_of(planner, told);
    gboolean is_owed = (thread.first || truth->is_news) && differs(planner, truth, told) &&
                       !was_ended_by_reader(planner, truth) &&
                       !was_settled_by_note(planner, truth, told);
    if (planner->is_adoption) {
        /* A follow-up on a closing commit stays owed, since the older release would have sent it.
         */
        const Incident *lead = truth_lead(truth);
        if (is_owed && !(thread.first && alerts_is_open(told->word) && lead && lead->closed_by))
            record_truth(told ? told : add_record(planner, NULL), truth);
    } else if (!is_owed) {
        if (told)
            record_truth(told, truth);
    } else if (thread.first ? thread.recent <= MAILS_A_WEEK
                            : alerts_left(planner, truth->role) > 0) {
        tell(planner, truth, thread.first != NULL, truths);
    }
}

static gboolean had_notice(const Planner *planner, const char *topic, gint64 since)
{
    EACH (const AlertRecord, record, planner->records)
        if (g_strcmp0(record->topic, topic) == 0 && record->made >= since)
            return TRUE;
    return FALSE;
}

static AlertRecord *add_notice(const Planner *planner, const char *topic)
{
    AlertRecord *record = add_record(planner, NULL);
    record->topic = g_strdup(topic);
    record->role = ROLE_OWNER;
    record->word = WORD_NOTICE;
    return record;
}

static void plan_machine_trouble(Planner *planner, const Incident *incident)
{
    const News *news = planner->writer.news;
    if (incident->verdict != VERDICT_MACHINE || incident->state != STATE_OPEN ||
        !g_hash_table_contains(news->changed, incident->id))
        return;
    EACH (const AlertRecord, record, planner->records)
        if (g_strcmp0(record->incident, incident->id) == 0)
            return;
    const GPtrArray *reports = g_hash_table_lookup(news->reports, incident);
    g_autoptr(GHashTable) own = role_own_builders(planner->writer.reader, incident, reports);
    if (!own || alerts_left(planner, ROLE_OWNER) <= 0)
        return;
    const Report *shown = report_first_on(reports, own);
    g_autofree char *topic = g_strconcat("worker ", report_worker(shown), NULL);
    /* One full disk shows as several causes, but a worker can have new trouble on another day. */
    gboolean is_owed = !planner->is_adoption && !had_notice(planner, topic, now_of(planner) - DAY);
    AlertRecord *record = add_notice(planner, topic);
    point_at(record, incident);
    if (is_owed)
        add_mail(planner, record, alert_model_machine(&planner->writer, incident, shown, own));
}

static void plan_stopped_builder(Planner *planner, const BuilderState *builder)
{
    const Context *context = planner->writer.context;
    if (builder->doubt < DOUBT_UNPLACED || !builder->ended ||
        !build_is_watched(context->config->buildbot.watch, builder->name))
        return;
    g_autofree char *topic = g_strconcat("builder ", builder->name, NULL);
    if (had_notice(planner, topic, builder->doubt_since))
        return;
    g_autoptr(GPtrArray) workers = builders_workers_of(context->store, builder->name);
    if (!role_owns_builder(planner->writer.reader, builder->name, workers) ||
        alerts_left(planner, ROLE_OWNER) <= 0)
        return;
    AlertRecord *record = add_notice(planner, topic);
    if (!planner->is_adoption)
        add_mail(planner, record, alert_model_builder(&planner->writer, builder, workers));
}

static gboolean is_owner(const Recipient *reader)
{
    EACH (const Rule, rule, reader->rules)
        if (rule->alert && filter_is_owners(rule->filter))
            return TRUE;
    return FALSE;
}

static gboolean store_plan(const Planner *planner, GError **error)
{
    Store *store = planner->writer.context->store;
    const Recipient *reader = planner->writer.reader;
    gboolean has_changed = planner->withdrawn->len > 0;
    EACH (const AlertRecord, record, planner->records)
        has_changed |= record->changed;
    if (!has_changed)
        return store_check(store, error);
    store_begin(store);
    if (delivered_is_active(store, reader->id)) {
        EACH (const char, message_id, planner->withdrawn)
            outbox_withdraw(store, message_id);
        EACH (const AlertRecord, record, planner->records)
            if (record->changed)
                alerts_put(store, record);
        EACH (const ComposedMail, mail, planner->mails)
            outbox_add_alert(store, reader->id, reader->address, mail->message_id, mail->bytes,
                             mail->follows, now_of(planner));
    }
    return store_commit(store, error);
}

gboolean plan_alerts(const Context *context, const News *news, const Recipient *reader,
                     GPtrArray *records, gboolean is_adoption, GError **error)
{
    g_autoptr(GPtrArray) mails = list_new(envelope_mail_free), withdrawn = list_new(g_free);
    Planner planner = {
        alert_model_writer(context, news, reader), is_adoption, records, mails, withdrawn, NULL};
    g_autoptr(GPtrArray) truths = truth_list(news, reader, records);
    EACH (Truth, truth, truths)
        plan_truth(&planner, truth, truths);
    if (is_owner(reader)) {
        EACH (const Incident, incident, news->incidents)
            plan_machine_trouble(&planner, incident);
        EACH (const BuilderState, builder, news->selection->builders)
            plan_stopped_builder(&planner, builder);
    }
    return error_propagate(error, planner.error) && store_plan(&planner, error);
}
