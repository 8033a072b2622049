#include "alert/news.h"

#include "base/list.h"
#include "store/notes.h"
#include "store/revisions.h"
#include "view/load.h"

typedef struct {
    const Context *context;
    News *news;
    GHashTable *wanted; /* the set of the ids of the incidents to read */
    GArray *serials;    /* gint64: of their reports */
} NewsSearch;

static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Returns whether the name is new to the set. */
static gboolean add(GHashTable *set, const char *name)
{
    return name && g_hash_table_add(set, g_strdup(name));
}

static gboolean has(GHashTable *set, const char *name)
{
    return name && g_hash_table_contains(set, name);
}

static GHashTable *revised_since(Store *store, RevisedKind kind, gint64 after)
{
    GHashTable *set = new_set();
    g_autoptr(GPtrArray) names = revisions_since(store, kind, after);
    EACH (const char, name, names)
        add(set, name);
    return set;
}

static void add_wanted(const NewsSearch *search, const char *incident)
{
    if (!add(search->wanted, incident))
        return;
    g_autoptr(GArray) serials = alerts_reports_of(search->context->store, incident);
    g_array_append_vals(search->serials, serials->data, serials->len);
}

/* The truth about a change depends on all of its breakages. */
static void add_topic(const NewsSearch *search, const char *topic)
{
    if (!add(search->news->topics, topic))
        return;
    g_autoptr(GPtrArray) incidents = notes_incidents_of(search->context->store, topic, FALSE);
    EACH (const char, incident, incidents)
        add_wanted(search, incident);
}

static void add_changed(const NewsSearch *search, const char *incident)
{
    if (!add(search->news->changed, incident))
        return;
    add_wanted(search, incident);
    g_autoptr(GPtrArray) suspects = alerts_suspects_of(search->context->store, incident);
    EACH (const char, suspect, suspects)
        add_topic(search, suspect);
}

/* `told` holds the last record of every thread. */
static void find_changes(const NewsSearch *search, const GPtrArray *told, gint64 after,
                         gboolean all_open)
{
    Store *store = search->context->store;
    gint64 now = search->context->now;
    gboolean is_all = revisions_are_all_newer(store, after);
    g_autoptr(GHashTable) incidents = revised_since(store, REVISED_INCIDENT, after);
    g_autoptr(GHashTable) pulls = revised_since(store, REVISED_PULL, after);
    g_autoptr(GPtrArray) fresh = alerts_fresh_incidents(store, now - NEWS_MAX_AGE);
    EACH (const char, id, fresh)
        if (is_all || all_open || has(incidents, id))
            add_changed(search, id);
    EACH (const AlertRecord, record, told) {
        /* A mail may have been given up, or held back while its thread paused. */
        gboolean may_be_owed =
            alerts_is_open(record->word) || record->made > now - NEWS_LONGEST_PAUSE - DAY;
        if (record->word != WORD_NOTICE &&
            (is_all || has(incidents, record->incident) || has(pulls, record->topic) ||
             (all_open && may_be_owed))) {
            add_changed(search, record->incident);
            add_topic(search, record->topic);
        }
    }
    EACH (const Revert, revert, search->news->reverts->list) {
        g_autofree char *topic = pull_name(revert->pull);
        add_topic(search, topic);
    }
}

static int compare_incidents(gconstpointer a, gconstpointer b)
{
    const Incident *first = a, *second = b;
    int order = COMPARE(first->first, second->first);
    return order ? order : strcmp(first->id, second->id);
}

static void list_incidents(News *news, GHashTable *wanted)
{
    EACH (const Failure, failure, news->selection->failures) {
        const Incident *incident = failure_incident(failure);
        if (!has(wanted, incident->id))
            continue;
        GPtrArray *reports = list_in_table(news->reports, incident);
        if (!reports->len)
            g_ptr_array_add(news->incidents, (gpointer)incident);
        g_ptr_array_extend(reports, failure->reports, NULL, NULL);
    }
    list_sort(news->incidents, compare_incidents);
}

News *news_load(const Context *context, const GPtrArray *records, gint64 after, gboolean all_open)
{
    g_autoptr(News) news = g_new(News, 1);
    *news = (News){
        .incidents = g_ptr_array_new(),
        .reports = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .changed = new_set(),
        .topics = new_set(),
        .reverts = reverts_load(context->store,
                                &(Window){context->now - NEWS_MAX_AGE, WINDOW_NO_END, FALSE}),
    };
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    EACH (const GPtrArray, own, records)
        g_ptr_array_extend_and_steal(told, alerts_last_words(own));
    g_autoptr(GHashTable) wanted = new_set();
    g_autoptr(GArray) serials = g_array_new(FALSE, FALSE, sizeof(gint64));
    find_changes(&(NewsSearch){context, news, wanted, serials}, told, after, all_open);
    g_info("searched %u reports for alerts", serials->len);
    news->selection = load_reports(context, &(LoadRequest){WINDOW_ALL, .serials = serials}, NULL);
    if (!news->selection)
        return NULL;
    list_incidents(news, wanted);
    EACH (const AlertRecord, record, told)
        if (news_concerns(news, record))
            selection_incident(news->selection, record->incident);
    return g_steal_pointer(&news);
}

void news_free(News *news)
{
    g_clear_pointer(&news->selection, selection_free);
    g_ptr_array_unref(news->incidents);
    g_hash_table_unref(news->reports);
    g_hash_table_unref(news->changed);
    g_hash_table_unref(news->topics);
    reverts_free(news->reverts);
    g_free(news);
}

gboolean news_concerns(const News *news, const AlertRecord *record)
{
    return record->word != WORD_NOTICE && (record->topic ? has(news->topics, record->topic)
                                                         : has(news->changed, record->incident));
}

const Incident *news_incident_of(const News *news, const AlertRecord *record)
{
    return record->incident ? g_hash_table_lookup(news->selection->incidents, record->incident)
                            : NULL;
}
