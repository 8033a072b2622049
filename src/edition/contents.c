#include "edition/contents.h"

#include "base/list.h"
#include "store/alerts.h"
#include "view/revert_card.h"

/* A builder that Buildbot has not confirmed as red for this long no longer makes an edition. */
#define RED_NEWS_LIMIT WEEK

typedef struct {
    const Recipient *recipient;
    gint64 cutoff;
    DeliveredLimits limits;
    GHashTable *carried;
    GPtrArray *too_late;
} EditionFilter;

/* How far back a rule takes the reports that earlier editions passed over. A new rule reaches its
 * floor, because the record of what was carried does. */
static gint64 reach_of(const Rule *rule, const Recipient *recipient, const DeliveredLimits *limits)
{
    return rule->floor >= limits->carried_since
               ? rule->floor
               : MAX(rule->floor, recipient->last_cutoff - DELIVERED_LATE_LIMIT);
}

void contents_widen(Store *store, const Recipient *recipient, ContentsReach *reach)
{
    DeliveredLimits limits = delivered_limits(store, recipient->id);
    EACH (const Rule, rule, recipient->rules) {
        gint64 since = reach_of(rule, recipient, &limits);
        reach->reports.since = MIN(reach->reports.since, since);
        reach->late.since = MIN(reach->late.since, rule->floor);
        if (rule->floor < since)
            reach->late_after = MIN(reach->late_after, recipient->seen_report);
        reach->reverts.since = MIN(reach->reverts.since, MAX(rule->floor, limits.late_limit));
    }
}

static Choice choose_new(const Report *report, const Failure *failure, gconstpointer data)
{
    const EditionFilter *wanted = data;
    const Recipient *recipient = wanted->recipient;
    if (g_hash_table_contains(wanted->carried, GSIZE_TO_POINTER(report->serial)))
        return CHOICE_SKIP;
    gboolean is_new = report->serial > recipient->seen_report;
    Choice choice = CHOICE_SKIP;
    EACH (const Rule, rule, recipient->rules)
        if (report->time >= (is_new ? rule->floor : reach_of(rule, recipient, &wanted->limits)))
            choice = MAX(choice, digest_match(rule->filter, report, failure));
    if (choice == CHOICE_SKIP || !is_new || report->time >= wanted->limits.late_limit)
        return choice;
    g_ptr_array_add(wanted->too_late, (gpointer)report);
    return CHOICE_SKIP;
}

static Choice choose_earlier(const Report *report, const Failure *failure, gconstpointer data)
{
    const EditionFilter *wanted = data;
    const Recipient *recipient = wanted->recipient;
    const Incident *incident = failure_incident(failure);
    gboolean is_outdated = incident->health.red && !incident->closed_by &&
                           incident->health.red_seen < wanted->cutoff - RED_NEWS_LIMIT;
    if (!incident_is_breakage(incident) || report->time >= recipient->last_cutoff || is_outdated)
        return CHOICE_SKIP;
    Choice choice = CHOICE_SKIP;
    EACH (const Rule, rule, recipient->rules)
        if (report->time >= rule->floor)
            choice = MAX(choice, digest_match(rule->filter, report, failure));
    return choice;
}

/* The builders that a rule follows for their own sake; NULL if there are none. */
static GHashTable *own_builders_in(const Digest *digest, const Recipient *recipient)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Rule, rule, recipient->rules) {
        const Filter *filter = rule->filter;
        if (!filter_is_owners(filter))
            continue;
        EACH (const Failure, failure, digest->failures)
            EACH (const Report, report, failure->reports)
                if (digest_match(filter, report, failure) != CHOICE_SKIP)
                    g_hash_table_add(names, report->builder);
    }
    return g_hash_table_size(names) ? g_steal_pointer(&names) : NULL;
}

static gboolean gets_everything(const Recipient *recipient)
{
    EACH (const Rule, rule, recipient->rules)
        if (filter_is_empty(rule->filter))
            return TRUE;
    return FALSE;
}

/* No filter can tell whose an unreadable mail is, so those who get everything hear of it. */
static GPtrArray *new_set_aside(const EditionPeriod *period, const Recipient *recipient)
{
    gint64 floor = G_MAXINT64;
    EACH (const Rule, rule, recipient->rules)
        floor = MIN(floor, rule->floor);
    GPtrArray *mails = g_ptr_array_new();
    if (gets_everything(recipient))
        EACH (SetAside, mail, period->selection->set_aside)
            if (mail->time >= floor &&
                (mail->serial > recipient->seen_set_aside || mail->time >= recipient->last_cutoff))
                g_ptr_array_add(mails, mail);
    return mails;
}

static gboolean follows_revert(const EditionFilter *wanted, const Revert *revert)
{
    EACH (const Rule, rule, wanted->recipient->rules)
        if (revert->commit->time >= MAX(rule->floor, wanted->limits.late_limit) &&
            reverts_match(rule->filter, revert))
            return TRUE;
    return FALSE;
}

static gboolean is_told_in(const Outline *outline, const Revert *revert)
{
    EACH (const Topic, topic, outline->topics)
        if (topic->pull && pull_compare(topic->pull, revert->pull) == 0 &&
            outline_lead(topic)->state == STATE_REVERTED)
            return TRUE;
    return FALSE;
}

/* A revert that a breakage's line tells of is listed again only for its stated reason. */
static void add_reverts(Contents *contents, Store *store, const Reverts *all,
                        const EditionFilter *wanted)
{
    EACH (Revert, revert, all->list) {
        if (!follows_revert(wanted, revert) ||
            delivered_has_revert(store, wanted->recipient->id, revert->commit))
            continue;
        g_autofree char *reason = revert_card_reason(revert->commit);
        g_ptr_array_add(contents->reverts, revert);
        if (reason || !is_told_in(contents->outline, revert))
            g_ptr_array_add(contents->listed_reverts, revert);
    }
}

/* The last word of the mailed thread about a topic, or NULL. */
static const AlertRecord *last_word_on(const GPtrArray *told, const Topic *topic)
{
    g_autofree char *name = topic->pull ? pull_name(topic->pull) : NULL;
    EACH (const AlertRecord, record, told) {
        gboolean is_about = name && g_strcmp0(record->topic, name) == 0;
        EACH (const Incident, incident, topic->incidents)
            is_about |= g_strcmp0(record->incident, incident->id) == 0;
        if (is_about && record->subject && record->word != WORD_CLEARED)
            return record;
    }
    return NULL;
}

/* A rule that asks for a verdict may well ask for noise. */
static gboolean is_left_to_editions(const Recipient *recipient, const Topic *topic)
{
    EACH (const Rule, rule, recipient->rules)
        EACH (const Failure, failure, topic->failures)
            EACH (const Report, report, failure->reports)
                if ((!rule->alert || filter_has(rule->filter, FILTER_VERDICT)) &&
                    digest_match(rule->filter, report, failure) != CHOICE_SKIP)
                    return TRUE;
    return FALSE;
}

static gboolean is_news(const Recipient *recipient, const Topic *topic, const AlertRecord *told)
{
    const Incident *lead = outline_lead(topic);
    if (topic->section == SECTION_EARLIER) /* it is merely still open */
        return FALSE;
    if (is_left_to_editions(recipient, topic))
        return TRUE;
    if (topic->section >= SECTION_INHERITED)
        return FALSE;
    if (!incident_is_over(lead))
        return TRUE;
    return told ? alerts_is_open(told->word) : lead->verdict == VERDICT_LIKELY;
}

static gboolean was_told_of(const GPtrArray *told, const Revert *revert)
{
    EACH (const AlertRecord, record, told)
        if (record->subject && g_strcmp0(record->revert, revert->commit->sha) == 0)
            return TRUE;
    return FALSE;
}

/* Whether it is worth a mail, given what the reader's alerts have told. Sets `was_alerted` in its
 * topics. */
static gboolean compare_with_alerts(Store *store, Contents *contents, const Recipient *recipient)
{
    g_autoptr(GPtrArray) records = alerts_of(store, recipient->id);
    g_autoptr(GPtrArray) told = alerts_last_words(records);
    gboolean is_due = contents->too_late->len || contents->set_aside->len;
    EACH (Topic, topic, contents->outline->topics) {
        const AlertRecord *word = last_word_on(told, topic);
        const Incident *lead = outline_lead(topic);
        topic->was_alerted =
            word && !incident_is_over(lead) &&
            word->word == (lead->verdict == VERDICT_LIKELY ? WORD_LIKELY : WORD_MAYBE);
        is_due = is_due || is_news(recipient, topic, word);
    }
    EACH (const Revert, revert, contents->reverts)
        is_due = is_due || !was_told_of(told, revert);
    return is_due;
}

Contents *contents_choose(Store *store, const EditionPeriod *period, const Recipient *recipient)
{
    g_autoptr(GHashTable) carried = delivered_reports(store, recipient->id);
    EditionFilter wanted = {recipient, period->cutoff, delivered_limits(store, recipient->id),
                            carried, g_ptr_array_new()};
    const Selection *selection = period->selection;
    Window window = {recipient->last_cutoff, period->cutoff, FALSE};
    Digest *digest = digest_choose(selection, selection->failures, &window, choose_new, &wanted);
    Digest *earlier =
        digest_choose(selection, selection->failures, &window, choose_earlier, &wanted);
    g_autoptr(GArray) watched = delivered_watched(store, recipient->id);
    Contents *contents = g_new(Contents, 1);
    *contents = (Contents){.digest = digest,
                           .earlier = earlier,
                           .outline = outline_new(digest, earlier, watched),
                           .too_late = wanted.too_late,
                           .reverts = g_ptr_array_new(),
                           .listed_reverts = g_ptr_array_new(),
                           .set_aside = new_set_aside(period, recipient),
                           .filtered = !gets_everything(recipient),
                           .own_builders = own_builders_in(digest, recipient)};
    add_reverts(contents, store, period->reverts, &wanted);
    contents->is_due = compare_with_alerts(store, contents, recipient);
    return contents;
}

void contents_free(Contents *contents)
{
    outline_free(contents->outline);
    digest_free(contents->earlier);
    digest_free(contents->digest);
    g_ptr_array_unref(contents->too_late);
    g_ptr_array_unref(contents->reverts);
    g_ptr_array_unref(contents->listed_reverts);
    g_ptr_array_unref(contents->set_aside);
    g_clear_pointer(&contents->own_builders, g_hash_table_unref);
    g_free(contents);
}

static void hash_number(GChecksum *hash, gint64 number)
{
    g_checksum_update(hash, (const guchar *)&number, sizeof number);
}

/* The period owns what the lists point to, so equal pointers are equal records. */
static void hash_pointers(GChecksum *hash, const GPtrArray *list)
{
    hash_number(hash, list->len);
    EACH (void, item, list)
        hash_number(hash, (gintptr)item);
}

char *contents_key(const Contents *contents)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    hash_number(hash, contents->digest->window.since);
    hash_number(hash, contents->too_late->len);
    hash_pointers(hash, contents->set_aside);
    hash_pointers(hash, contents->listed_reverts);
    EACH (const Topic, topic, contents->outline->topics) {
        hash_number(hash, topic->section);
        hash_number(hash, topic->was_alerted);
        EACH (const Failure, failure, topic->failures)
            hash_pointers(hash, failure->reports);
    }
    return g_strdup(g_checksum_get_string(hash));
}

/* A PR is watched from the edition that calls it likely until the one that tells of its end. */
static void record_watched(Store *store, const Contents *contents, const Recipient *recipient)
{
    g_autoptr(GHashTable) awaited = outline_awaiting_pulls(contents->outline);
    EACH (const Topic, topic, contents->outline->topics) {
        const Pull *pull = topic->pull;
        if (!pull || !pull->number || pull->repository || topic->section >= SECTION_INHERITED)
            continue;
        if (g_hash_table_contains(awaited, pull))
            delivered_watch(store, recipient->id, pull->number, contents->digest->window.until);
        else
            delivered_unwatch(store, recipient->id, pull->number);
    }
}

void contents_record(Store *store, const Contents *contents, const Recipient *recipient)
{
    EACH (const Failure, failure, contents->digest->failures)
        EACH (const Report, report, failure->reports)
            delivered_add_report(store, recipient->id, report);
    EACH (const Report, report, contents->too_late)
        delivered_add_report(store, recipient->id, report);
    EACH (const Revert, revert, contents->reverts)
        delivered_add_revert(store, recipient->id, revert->commit);
    record_watched(store, contents, recipient);
}
