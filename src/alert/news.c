#include "alert/news.h"

#include "base/list.h"
#include "store/revisions.h"
#include "view/load.h"

static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void add(GHashTable *set, const char *name)
{
    if (name)
        g_hash_table_add(set, g_strdup(name));
}

static gboolean has(GHashTable *set, const char *name)
{
    return name && g_hash_table_contains(set, name);
}

/* Takes `names`, and returns `set`. */
static GHashTable *add_all(GHashTable *set, GPtrArray *names)
{
    EACH (const char, name, names)
        add(set, name);
    g_ptr_array_unref(names);
    return set;
}

static GPtrArray *members_of(GHashTable *set)
{
    GPtrArray *members = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, set);
    for (gpointer member; g_hash_table_iter_next(&iterator, &member, NULL);)
        g_ptr_array_add(members, member);
    return members;
}

/* `told` holds the last record of every thread. */
static void find_changes(News *news, const Context *context, const GPtrArray *told, gint64 after,
                         gboolean all_open)
{
    Store *store = context->store;
    g_autoptr(GHashTable) incidents =
        add_all(new_set(), revisions_since(store, REVISED_INCIDENT, after));
    g_autoptr(GHashTable) pulls = add_all(new_set(), revisions_since(store, REVISED_PULL, after));
    g_autoptr(GPtrArray) fresh = alerts_fresh_incidents(store, context->now - NEWS_MAX_AGE);
    EACH (const char, id, fresh)
        if (all_open || has(incidents, id))
            add(news->changed, id);
    EACH (const AlertRecord, record, told) {
        /* A mail may have been given up, or held back while its thread paused. */
        gboolean may_be_owed =
            alerts_is_open(record->word) || record->made > context->now - NEWS_LONGEST_PAUSE - DAY;
        if (record->word != WORD_NOTICE &&
            (has(incidents, record->incident) || has(pulls, record->topic) ||
             (all_open && may_be_owed))) {
            add(news->changed, record->incident);
            add(news->topics, record->topic);
        }
    }
    g_autoptr(GPtrArray) changed = members_of(news->changed);
    EACH (const char, id, changed)
        add_all(news->topics, alerts_suspects_of(store, id));
    EACH (const Revert, revert, news->reverts->list)
        g_hash_table_add(news->topics, pull_name(revert->pull));
}

static int compare_incidents(gconstpointer a, gconstpointer b)
{
    const Incident *first = a, *second = b;
    int order = COMPARE(first->first, second->first);
    return order ? order : strcmp(first->id, second->id);
}

static void read_incidents(News *news, const Context *context)
{
    g_autoptr(GHashTable) wanted = new_set();
    g_autoptr(GPtrArray) changed = members_of(news->changed), topics = members_of(news->topics);
    EACH (const char, id, changed)
        add(wanted, id);
    EACH (const char, topic, topics)
        add_all(wanted, alerts_breakages_of(context->store, topic));
    g_autoptr(GArray) serials = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GPtrArray) ids = members_of(wanted);
    EACH (const char, id, ids) {
        g_autoptr(GArray) own = alerts_reports_of(context->store, id);
        g_array_append_vals(serials, own->data, own->len);
    }
    g_info("searched %u reports for alerts", serials->len);
    news->selection = load_reports(context, &(LoadRequest){WINDOW_ALL, .serials = serials}, NULL);
    if (!news->selection)
        return;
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
    Store *store = context->store;
    g_autoptr(News) news = g_new(News, 1);
    *news = (News){
        .incidents = g_ptr_array_new(),
        .reports = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .changed = new_set(),
        .topics = new_set(),
        .reverts =
            reverts_load(store, &(Window){context->now - NEWS_MAX_AGE, WINDOW_NO_END, FALSE}),
    };
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    EACH (const GPtrArray, own, records)
        g_ptr_array_extend_and_steal(told, alerts_last_words(own));
    find_changes(news, context, told, after, all_open);
    read_incidents(news, context);
    if (!news->selection)
        return NULL;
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
