#include "alert/truth.h"

#include "alert/role.h"
#include "base/list.h"

typedef struct {
    const News *news;
    const Recipient *reader;
    GPtrArray *threads; /* AlertRecord *: the last of each thread that no truth has taken yet */
    GPtrArray *truths;
} TruthSearch;

static void truth_free(Truth *truth)
{
    g_free(truth->topic);
    g_ptr_array_unref(truth->incidents);
    g_ptr_array_unref(truth->doubtful);
    g_free(truth);
}

const Incident *truth_lead(const Truth *truth)
{
    return truth->incidents->len ? truth->incidents->pdata[0] : NULL;
}

static AlertRecord *thread_on(const TruthSearch *search, const char *topic)
{
    EACH (AlertRecord, record, search->threads)
        if (topic && g_strcmp0(record->topic, topic) == 0)
            return record;
    return NULL;
}

/* Finds or adds the truth about `change`. If that is NULL, it always adds one. */
static Truth *truth_about(TruthSearch *search, const Pull *change)
{
    g_autofree char *topic = change ? pull_name(change) : NULL;
    EACH (Truth, truth, search->truths)
        if (topic && g_strcmp0(truth->topic, topic) == 0)
            return truth;
    Truth *truth = g_new(Truth, 1);
    *truth = (Truth){g_steal_pointer(&topic), change, .incidents = g_ptr_array_new(),
                     .doubtful = g_ptr_array_new()};
    g_ptr_array_add(search->truths, truth);
    return truth;
}

/* TRUE if a second build has shown it, and nothing says that this may be chance. */
static gboolean is_confirmed(const Incident *incident)
{
    const Sighting *lead = incident->lead;
    return !finding_any(lead->findings, finding_points_to_chance) && !cause_is_vague(lead->cause) &&
           (incident->reports->len > 1 ||
            report_episode(incident->reports->pdata[0], lead->cause->id)->repeats);
}

static gboolean has_few_candidates(const Incident *incident)
{
    EACH (const Finding, finding, incident->lead->findings)
        if ((finding->type == FINDING_SEVERAL_CANDIDATES ||
             finding->type == FINDING_ONE_OF_CANDIDATES) &&
            finding->count > SIGHTING_SUSPECTS)
            return FALSE;
    return incident->extent.prs->len <= SIGHTING_SUSPECTS;
}

static gboolean is_worth_mail(const Incident *incident, AlertRole role)
{
    if (incident->verdict == VERDICT_LIKELY)
        return TRUE;
    return !incident_is_over(incident) && is_confirmed(incident) &&
           (role == ROLE_OWNER || (role >= ROLE_COLLEAGUE && has_few_candidates(incident)));
}

/* Whether one of the reader's threads was last about it. With `follows_incident`, that thread must
 * not be tied to a change. */
static gboolean was_told(const TruthSearch *search, const Incident *incident,
                         gboolean follows_incident)
{
    EACH (const AlertRecord, record, search->threads)
        if (news_incident_of(search->news, record) == incident &&
            (!follows_incident || record->role <= ROLE_FOLLOWER || !record->topic))
            return TRUE;
    return FALSE;
}

static AlertWord word_of(const Incident *incident)
{
    if (incident_is_over(incident))
        return incident->verdict == VERDICT_LIKELY ? WORD_OVER : WORD_ENDED;
    return incident->verdict == VERDICT_LIKELY ? WORD_LIKELY : WORD_MAYBE;
}

static gboolean is_fresh(const News *news, const Incident *incident)
{
    gint64 last = MAX(incident->last, incident->health.red ? incident->health.red_seen : 0);
    EACH (const Note, note, incident->notes)
        if (note->action == NOTE_CAUSED_BY)
            last = MAX(last, note->time);
    return incident->state == STATE_OPEN && last >= news->selection->now - NEWS_MAX_AGE;
}

static void add_breakage(TruthSearch *search, const Incident *incident, const Pull *change,
                         AlertRole role)
{
    g_autofree char *topic = change ? pull_name(change) : NULL;
    if (!g_hash_table_contains(topic ? search->news->topics : search->news->changed,
                               topic ? topic : incident->id))
        return;
    Truth *truth = truth_about(search, change);
    truth->role = MAX(truth->role, role);
    gboolean is_worth = is_worth_mail(incident, role);
    if (!is_worth && !was_told(search, incident, FALSE)) {
        if (!incident_is_over(incident))
            g_ptr_array_add(truth->doubtful, (gpointer)incident);
        return;
    }
    AlertWord word = word_of(incident);
    if (word > truth->word) {
        truth->word = word;
        g_ptr_array_set_size(truth->incidents, 0);
    }
    if (word == truth->word)
        g_ptr_array_add(truth->incidents, (gpointer)incident);
    truth->is_news |= is_worth && is_fresh(search->news, incident);
}

/* Returns whether the reader hears of it as a breakage of one of its suspects. */
static gboolean add_to_suspects(TruthSearch *search, const Incident *incident)
{
    const Selection *selection = search->news->selection;
    g_autoptr(GPtrArray) suspects = incident_suspects(incident);
    gboolean is_added = FALSE;
    EACH (const Pull, change, suspects) {
        g_autofree char *topic = pull_name(change);
        const AlertRecord *thread = thread_on(search, topic);
        AlertRole role = role_in_breakage(search->reader, selection, incident, change);
        /* What a reader was told is put right even if no rule asks for it any more. */
        gboolean was_theirs = thread && thread->role >= ROLE_COLLEAGUE &&
                              news_incident_of(search->news, thread) == incident;
        if (was_theirs)
            role = MAX(role, thread->role);
        AlertRole least = incident->verdict == VERDICT_LIKELY ? ROLE_FOLLOWER : ROLE_COLLEAGUE;
        if (was_theirs || (role >= least && !is_added)) {
            add_breakage(search, incident, change, role);
            is_added = TRUE;
        }
    }
    AlertRole blamed = incident->verdict == VERDICT_LIKELY && !incident->culprit
                           ? role_in_breakage(search->reader, selection, incident, NULL)
                           : ROLE_NONE;
    if (blamed)
        add_breakage(search, incident, NULL, blamed);
    return is_added || blamed;
}

static void add_incident(TruthSearch *search, const Incident *incident)
{
    if (!incident_is_breakage(incident) || add_to_suspects(search, incident))
        return;
    g_autoptr(GHashTable) own = role_own_builders(search->reader, incident, incident->reports);
    if (own || was_told(search, incident, TRUE))
        add_breakage(search, incident, incident->culprit, ROLE_OWNER);
}

static void add_revert(TruthSearch *search, const Revert *revert)
{
    AlertRole role = role_in_revert(search->reader, revert);
    if (!role || revert->pull->outcome.resolution == RESOLUTION_RELANDED)
        return;
    Truth *truth = truth_about(search, revert->pull);
    truth->role = MAX(truth->role, role);
    truth->word = truth->incidents->len ? truth->word : WORD_OVER;
    truth->revert = revert;
    truth->is_news = TRUE;
}

static void take_thread(TruthSearch *search, Truth *truth, AlertRecord *thread)
{
    truth->told = thread;
    g_ptr_array_remove(search->threads, thread);
    /* The breakage that the reader knows of comes first. */
    gpointer known = (gpointer)news_incident_of(search->news, thread);
    if (g_ptr_array_remove(truth->incidents, known))
        g_ptr_array_insert(truth->incidents, 0, known);
}

/* A thread stays with its change. One that is not tied to a change follows its breakage. */
static void pair_with_threads(TruthSearch *search)
{
    EACH (Truth, truth, search->truths) {
        AlertRecord *thread = truth->word ? thread_on(search, truth->topic) : NULL;
        if (thread)
            take_thread(search, truth, thread);
    }
    EACH (Truth, truth, search->truths)
        for (guint i = 0; !truth->told && i < search->threads->len; i++) {
            AlertRecord *thread = search->threads->pdata[i];
            if ((thread->role <= ROLE_FOLLOWER || !thread->topic) &&
                g_ptr_array_find(truth->incidents, news_incident_of(search->news, thread), NULL))
                take_thread(search, truth, thread);
        }
}

/* A thread that no truth has taken is about a breakage that is not the reader's after all. */
static void add_cleared(TruthSearch *search)
{
    EACH (AlertRecord, thread, search->threads) {
        const Incident *incident = news_incident_of(search->news, thread);
        if (!incident)
            continue;
        Truth *truth = truth_about(search, NULL);
        truth->topic = g_strdup(thread->topic);
        truth->role = thread->role;
        truth->told = thread;
        g_ptr_array_add(truth->incidents, (gpointer)incident);
    }
}

static int compare_truths(gconstpointer a, gconstpointer b)
{
    const Truth *first = a, *second = b;
    int order = COMPARE(second->told != NULL, first->told != NULL);
    return order ? order : COMPARE(second->role, first->role);
}

GPtrArray *truth_list(const News *news, const Recipient *reader, const GPtrArray *records)
{
    g_autoptr(GPtrArray) last = alerts_last_words(records), threads = g_ptr_array_new();
    g_autoptr(GPtrArray) incidents = g_ptr_array_copy(news->incidents, NULL, NULL);
    EACH (AlertRecord, record, last) {
        if (!news_concerns(news, record))
            continue;
        g_ptr_array_add(threads, record);
        const Incident *known = news_incident_of(news, record);
        if (known && !g_ptr_array_find(incidents, known, NULL))
            g_ptr_array_add(incidents, (gpointer)known);
    }
    TruthSearch search = {news, reader, threads, list_new(truth_free)};
    EACH (const Incident, incident, incidents)
        add_incident(&search, incident);
    EACH (const Revert, revert, news->reverts->list)
        add_revert(&search, revert);
    pair_with_threads(&search);
    add_cleared(&search);
    list_sort(search.truths, compare_truths);
    return search.truths;
}
