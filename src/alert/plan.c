#include "alert/plan.h"

#include "alert/match.h"
#include "alert/model.h"
#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "store/alerts.h"
#include "view/digest_model.h"
#include "view/phrase.h"

#define ALERTS_A_DAY 10

typedef struct {
    const Context *context;
    const AlertNews *news;
    AlertPlan *plan;
    View view;
    GError *error;
} AlertPlanner;

/* The topics of records. Each kind has a spelling of its own, so they can be compared as text. */

static char *topic_of_culprit(const Pull *pull)
{
    return pull ? phrase_pull(pull) : NULL;
}

static char *topic_of_revert(const Pull *pull, const Commit *commit)
{
    g_autofree char *culprit = topic_of_culprit(pull);
    return g_strjoin(" ", "revert", commit->sha, culprit, NULL);
}

static char *topic_of_worker(const Report *report)
{
    return g_strconcat("worker ", report_worker(report), NULL);
}

/* The latest record on `topic` from `since` on, or NULL. */
static const AlertRecord *find_record(const AlertPlan *plan, const char *topic, gint64 since)
{
    const AlertRecord *found = NULL;
    EACH (const AlertRecord, record, plan->records)
        if (topic && g_strcmp0(record->topic, topic) == 0 && record->made >= since)
            found = record;
    return found;
}

/* Takes `topic`. */
static AlertRecord *add_record(const AlertPlanner *planner, AlertKind kind, char *topic)
{
    AlertRecord *record = g_new(AlertRecord, 1);
    *record =
        (AlertRecord){.kind = kind, .topic = topic, .made = planner->context->now, .changed = TRUE};
    g_ptr_array_add(planner->plan->records, record);
    return record;
}

static void point_at(AlertRecord *record, const Incident *incident)
{
    record->report = ((const Report *)incident->lead->reports->pdata[0])->serial;
    text_replace(&record->cause, g_strdup(incident->lead->cause->id));
    text_replace(&record->incident, g_strdup(incident->id));
    record->changed = TRUE;
}

/* `thread` is the record of the alert that the mail follows, or NULL. Returns NULL on an error. */
static const ComposedMail *add_mail(AlertPlanner *planner, const char *template, cJSON *model,
                                    const AlertRecord *thread)
{
    if (planner->error)
        return NULL;
    if (thread)
        alert_model_reply_to(model, thread->subject);
    g_auto(Envelope) envelope =
        envelope_new(planner->context, planner->plan->recipient, planner->news->token_key);
    MailContent content = {template, model, "alert", TRUE, thread ? thread->message_id : NULL};
    ComposedMail *mail = envelope_compose(&envelope, &content, &planner->error);
    if (mail)
        g_ptr_array_add(planner->plan->mails, mail);
    return mail;
}

static int alerts_left_today(const AlertPlanner *planner)
{
    int left = ALERTS_A_DAY;
    EACH (const AlertRecord, record, planner->plan->records)
        left -= record->message_id && record->made > planner->context->now - DAY;
    return left;
}

/* Takes `model`. Call it only while alerts are left for the day. */
static void begin_thread(AlertPlanner *planner, AlertRecord *record, const char *template,
                         cJSON *model)
{
    json_put_known_number(model, "limit", alerts_left_today(planner) == 1 ? ALERTS_A_DAY : 0);
    const ComposedMail *mail = add_mail(planner, template, model, NULL);
    if (mail) {
        record->message_id = g_strdup(mail->message_id);
        record->subject = g_strdup(view_subject(model));
        record->is_open = record->kind == ALERT_BREAKAGE;
    }
    cJSON_Delete(model);
}

/* The likely breakages (const Incident *) of the record's culprit that are open. */
static GPtrArray *still_open(const Selection *selection, const AlertRecord *record)
{
    GPtrArray *open = g_ptr_array_new();
    EACH (const Failure, failure, selection->failures) {
        const Incident *incident = failure_incident(failure);
        if (failure_urgency(failure) != URGENCY_ATTENTION || !incident->culprit)
            continue;
        g_autofree char *topic = topic_of_culprit(incident->culprit);
        if (g_strcmp0(topic, record->topic) == 0 && !g_ptr_array_find(open, incident, NULL))
            g_ptr_array_add(open, (gpointer)incident);
    }
    return open;
}

static gboolean is_readers_commit(const AlertPlanner *planner, const Incident *incident)
{
    const Pull *pull = incident->lead->pull;
    g_autoptr(Person) author =
        reverts_commit_author(planner->context->store, pull, incident->closed_by);
    return alert_match_is_reader(planner->plan->recipient, pull, author);
}

static void follow_up(AlertPlanner *planner, AlertRecord *record, const Incident *incident)
{
    g_autofree char *topic = topic_of_culprit(incident->culprit);
    if (topic && !record->topic) {
        record->topic = g_strdup(topic);
        record->changed = TRUE;
    }
    gboolean has_moved = !incident_is_breakage(incident) ||
                         ((incident->verdict == VERDICT_LIKELY || incident->closed_by) &&
                          g_strcmp0(topic, record->topic) != 0);
    if (!has_moved && !incident->closed_by)
        return;
    g_autoptr(GPtrArray) others = still_open(planner->news->selection, record);
    record->changed = TRUE;
    record->is_open = FALSE;
    if (!has_moved && is_readers_commit(planner, incident)) {
        /* The follow-up is kept for what the reader's own fix left broken. */
        record->is_open = others->len > 0;
        if (others->len)
            point_at(record, others->pdata[0]);
        return;
    }
    g_autoptr(cJSON) model = alert_model_follow_up(&planner->view, incident, has_moved, others);
    add_mail(planner, "alert-follow-up", model, record);
    /* A culprit that is cleared gets a new alert if it turns out to have broken something. */
    if (has_moved && !others->len)
        text_replace(&record->topic, g_steal_pointer(&topic));
    if (!has_moved && incident->state == STATE_REVERTED)
        add_record(planner, ALERT_REVERT, topic_of_revert(incident->culprit, incident->closed_by));
}

static void plan_follow_ups(AlertPlanner *planner)
{
    const GPtrArray *records = planner->plan->records;
    for (guint i = 0; i < records->len; i++) {
        AlertRecord *record = records->pdata[i];
        const Incident *incident =
            record->is_open && record->incident
                ? g_hash_table_lookup(planner->news->selection->incidents, record->incident)
                : NULL;
        if (incident)
            follow_up(planner, record, incident);
    }
}

/* Whether a record is about this very incident, and has not been told that it is another's. */
static gboolean has_record(const AlertPlanner *planner, AlertKind kind, const Incident *incident)
{
    EACH (const AlertRecord, record, planner->plan->records)
        if (record->kind == kind &&
            (kind == ALERT_MACHINE || !record->topic || !incident->culprit) &&
            g_strcmp0(record->incident, incident->id) == 0)
            return TRUE;
    return FALSE;
}

static void plan_topic(AlertPlanner *planner, const Topic *topic)
{
    const Incident *incident = outline_lead(topic);
    AlertKind kind = topic->section == SECTION_MACHINE ? ALERT_MACHINE : ALERT_BREAKAGE;
    g_autofree char *name = kind == ALERT_MACHINE
                                ? topic_of_worker(failure_first_report(topic->failures->pdata[0]))
                                : topic_of_culprit(topic->pull);
    /* One full disk shows as several causes, but a worker can have new trouble on another day. */
    gboolean is_known =
        find_record(planner->plan, name, kind == ALERT_MACHINE ? planner->context->now - DAY : 0) !=
        NULL;
    if ((is_known && kind == ALERT_BREAKAGE) || has_record(planner, kind, incident))
        return;
    AlertRecord *record = add_record(planner, kind, g_steal_pointer(&name));
    point_at(record, incident);
    if (!is_known && alerts_left_today(planner) > 0)
        begin_thread(planner, record, "alert", alert_model_topic(&planner->view, topic));
}

static void plan_topics(AlertPlanner *planner, gboolean own)
{
    EACH (const Topic, topic, planner->view.outline->topics)
        if (topic->own == own)
            plan_topic(planner, topic);
}

/* `reverts` (const Revert *) are all by one commit. They join the thread of an earlier alert. */
static void plan_revert(AlertPlanner *planner, const GPtrArray *reverts)
{
    const AlertRecord *thread = NULL;
    AlertRecord *record = NULL;
    EACH (const Revert, revert, reverts) {
        g_autofree char *culprit = topic_of_culprit(revert->pull);
        const AlertRecord *earlier = find_record(planner->plan, culprit, 0);
        thread = earlier && earlier->message_id ? earlier : thread;
        record = add_record(planner, ALERT_REVERT, topic_of_revert(revert->pull, revert->commit));
    }
    g_autoptr(cJSON) model = alert_model_reverts(&planner->view, reverts);
    if (thread)
        add_mail(planner, "alert-revert", model, thread);
    else if (record && alerts_left_today(planner) > 0)
        begin_thread(planner, record, "alert-revert", g_steal_pointer(&model));
}

static gboolean is_owed(const AlertPlan *plan, const Revert *revert)
{
    if (revert->pull->outcome.resolution != RESOLUTION_REVERTED ||
        !alert_match_revert(plan->recipient, revert))
        return FALSE;
    g_autofree char *topic = topic_of_revert(revert->pull, revert->commit);
    return !find_record(plan, topic, 0);
}

static void plan_reverts(AlertPlanner *planner)
{
    const GPtrArray *all = planner->news->reverts->list;
    EACH (const Revert, first, all) {
        if (!is_owed(planner->plan, first))
            continue;
        g_autoptr(GPtrArray) together = g_ptr_array_new();
        EACH (Revert, revert, all)
            if (revert->commit == first->commit && is_owed(planner->plan, revert))
                g_ptr_array_add(together, revert);
        plan_revert(planner, together);
    }
}

AlertPlan *alert_plan_new(const Context *context, const AlertNews *news, const Recipient *recipient,
                          GError **error)
{
    g_autoptr(AlertPlan) plan = g_new(AlertPlan, 1);
    *plan = (AlertPlan){recipient, alerts_of(context->store, recipient->id),
                        list_new(envelope_mail_free)};
    Preferences defaults = config_preferences(context->config);
    GTimeZone *zone = recipient_schedule(&recipient->preferences, &defaults).zone;
    /* Within this window, times are given without their date. */
    Window today = {moment_on_day(context->now, zone, 0, 0), context->now, TRUE};
    g_autoptr(Digest) digest =
        digest_choose(news->selection, news->urgent, &today, alert_match_report,
                      &(AlertReader){recipient, news->selection});
    g_autoptr(Outline) outline = outline_new(digest, NULL, NULL);
    AlertPlanner planner = {
        context,
        news,
        plan,
        {.digest = digest, .outline = outline, .config = context->config, .zone = zone},
        NULL};
    /* What is the reader's own comes first, in case the day's limit is reached. */
    plan_follow_ups(&planner);
    plan_topics(&planner, TRUE);
    plan_reverts(&planner);
    plan_topics(&planner, FALSE);
    return error_propagate(error, planner.error) ? g_steal_pointer(&plan) : NULL;
}

void alert_plan_free(AlertPlan *plan)
{
    g_ptr_array_unref(plan->records);
    g_ptr_array_unref(plan->mails);
    g_free(plan);
}
