#include "view/outline.h"

#include "base/list.h"

#define NO_SECTION SECTION_COUNT

/* A builder that stays red for longer after a revert or fix probably fails for another reason. */
#define RED_AFTER_CLOSING WEEK

typedef struct {
    Outline *outline;
    GHashTable *by_key;
    GHashTable *placed; /* the set of the incidents that have a topic */
} OutlineBuilder;

Topic *outline_topic_new(Section section, const Pull *pull)
{
    Topic topic = {section, pull, .incidents = g_ptr_array_new(), .failures = g_ptr_array_new()};
    return g_memdup2(&topic, sizeof topic);
}

void outline_topic_free(Topic *topic)
{
    g_ptr_array_unref(topic->incidents);
    g_ptr_array_unref(topic->failures);
    g_free(topic);
}

const Incident *outline_lead(const Topic *topic)
{
    return topic->incidents->pdata[0];
}

/* Two breakages share a topic only if one sentence can say where both stand. */
static char *key_of(Section section, const Pull *pull, const Incident *incident)
{
    if (!pull || section == SECTION_INHERITED)
        return g_strdup_printf("%d %p %s", section, (void *)pull, incident->id);
    /* A PR's open breakages stay together. */
    return g_strdup_printf("%d %p %p", section == SECTION_UNCLEAR ? SECTION_ATTENTION : section,
                           (void *)pull, (void *)incident->closed_by);
}

static void place(OutlineBuilder *builder, Section section, const Failure *failure)
{
    const Incident *incident = failure_incident(failure);
    const Pull *pull = section == SECTION_INHERITED ? failure->pull : incident->culprit;
    g_autofree char *key = key_of(section, pull, incident);
    Topic *topic = g_hash_table_lookup(builder->by_key, key);
    if (!topic) {
        topic = outline_topic_new(section, pull);
        g_ptr_array_add(builder->outline->topics, topic);
        g_hash_table_insert(builder->by_key, g_steal_pointer(&key), topic);
    }
    topic->section = MIN(topic->section, section);
    topic->own = topic->own || failure->own;
    g_ptr_array_add(topic->failures, (gpointer)failure);
    if (!g_ptr_array_find(topic->incidents, incident, NULL))
        g_ptr_array_add(topic->incidents, (gpointer)incident);
    if (section != SECTION_INHERITED)
        g_hash_table_add(builder->placed, (gpointer)incident);
}

/* Whether the reader asks about a PR that only inherited the incident. */
static gboolean is_bystander(const OutlineBuilder *builder, const Failure *failure)
{
    return failure->for_pull && failure->verdict == VERDICT_INHERITED &&
           !g_hash_table_contains(builder->placed, failure_incident(failure));
}

Section outline_section_of(const Incident *incident)
{
    static const Section sections[] = {
        [URGENCY_ATTENTION] = SECTION_ATTENTION, [URGENCY_UNCLEAR] = SECTION_UNCLEAR,
        [URGENCY_STALE] = SECTION_STALE,         [URGENCY_HANDLED] = SECTION_HANDLED,
        [URGENCY_RECURRING] = SECTION_RECURRING, [URGENCY_MACHINE] = SECTION_MACHINE,
    };
    return incident->claim && incident_is_breakage(incident)
               ? SECTION_IN_HAND
               : sections[failure_urgency_of_incident(incident)];
}

static gboolean is_watched(const Pull *pull, const GArray *watched)
{
    for (guint i = 0; watched && pull && pull->number && !pull->repository && i < watched->len; i++)
        if (g_array_index(watched, int, i) == pull->number)
            return TRUE;
    return FALSE;
}

static gboolean has_red_report(const Failure *failure)
{
    EACH (const Report, report, failure->reports)
        if (report_recovery(report, NULL)->state == RECOVERY_RED)
            return failure_incident(failure)->health.red > 0;
    return FALSE;
}

static Section earlier_section_of(const Failure *failure, gint64 as_of, const GArray *watched)
{
    const Incident *incident = failure_incident(failure);
    const Commit *closing = incident->closed_by;
    if (failure->for_pull && failure->verdict == VERDICT_INHERITED)
        return NO_SECTION;
    if (incident->claim)
        return SECTION_IN_HAND;
    if (has_red_report(failure) && (!closing || closing->time >= as_of - RED_AFTER_CLOSING))
        return SECTION_STILL_RED;
    if (closing && is_watched(incident->culprit, watched))
        return SECTION_RESOLVED;
    return incident->state == STATE_OPEN ? SECTION_EARLIER : NO_SECTION;
}

static void place_earlier(OutlineBuilder *builder, const Digest *earlier, const GArray *watched)
{
    /* An incident goes to the first section that any of its failures asks for. */
    static const Section order[] = {SECTION_IN_HAND, SECTION_STILL_RED, SECTION_RESOLVED,
                                    SECTION_EARLIER};
    gint64 as_of = earlier->selection->as_of;
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++)
        EACH (const Failure, failure, earlier->failures)
            if (!g_hash_table_contains(builder->placed, failure_incident(failure)) &&
                earlier_section_of(failure, as_of, watched) == order[i])
                place(builder, order[i], failure);
}

static int compare_incidents(gconstpointer a, gconstpointer b)
{
    const Incident *first = a, *second = b;
    int order = COMPARE(first->verdict, second->verdict);
    order = order ? order : COMPARE(second->health.builders, first->health.builders);
    return order ? order : COMPARE(first->first, second->first);
}

static int weight_of(const Topic *topic)
{
    const Incident *lead = outline_lead(topic);
    if (incident_is_breakage(lead))
        return lead->health.builders;
    int builds = 0;
    EACH (const Failure, failure, topic->failures)
        EACH (const Report, report, failure->reports)
            builds += 1 + report_episode(report, lead->lead->cause->id)->repeats;
    return builds;
}

static int compare_topics(gconstpointer a, gconstpointer b)
{
    const Topic *first = a, *second = b;
    int order = COMPARE(first->section, second->section);
    order = order ? order : COMPARE(outline_lead(first)->verdict, outline_lead(second)->verdict);
    if (order == 0 && first->section != SECTION_EARLIER)
        order = COMPARE(weight_of(second), weight_of(first));
    return order ? order : COMPARE(outline_lead(first)->first, outline_lead(second)->first);
}

Outline *outline_new(const Digest *digest, const Digest *earlier, const GArray *watched)
{
    Outline *outline = g_new(Outline, 1);
    outline->topics = list_new(outline_topic_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    OutlineBuilder builder = {outline, by_key, placed};
    /* A culprit's failure comes before those that inherit from it, so its topic is made first. */
    EACH (const Failure, failure, digest->failures)
        place(&builder,
              is_bystander(&builder, failure) ? SECTION_INHERITED
                                              : outline_section_of(failure_incident(failure)),
              failure);
    if (earlier)
        place_earlier(&builder, earlier, watched);
    /* The reader hears once that a PR is resolved: when all of it is. */
    g_autoptr(GHashTable) awaiting = outline_awaiting_pulls(outline);
    for (guint i = outline->topics->len; i-- > 0;) {
        Topic *topic = outline->topics->pdata[i];
        list_sort(topic->incidents, compare_incidents);
        if (topic->section == SECTION_RESOLVED && g_hash_table_contains(awaiting, topic->pull))
            g_ptr_array_remove_index(outline->topics, i);
    }
    list_sort(outline->topics, compare_topics);
    return outline;
}

void outline_free(Outline *outline)
{
    g_ptr_array_unref(outline->topics);
    g_free(outline);
}

/* Takes `reports`, which may hold a report several times. */
static GPtrArray *sorted_once_each(GPtrArray *reports)
{
    list_sort(reports, report_compare);
    for (guint i = reports->len; i-- > 1;)
        if (reports->pdata[i] == reports->pdata[i - 1])
            g_ptr_array_remove_index(reports, i);
    return reports;
}

GPtrArray *outline_reports(const Topic *topic)
{
    GPtrArray *reports = g_ptr_array_new();
    EACH (const Incident, incident, topic->incidents)
        g_ptr_array_extend(reports, incident->reports, NULL, NULL);
    return sorted_once_each(reports);
}

GPtrArray *outline_chosen_reports(const Topic *topic)
{
    GPtrArray *reports = g_ptr_array_new();
    EACH (const Failure, failure, topic->failures)
        g_ptr_array_extend(reports, failure->reports, NULL, NULL);
    return sorted_once_each(reports);
}

GHashTable *outline_awaiting_pulls(const Outline *outline)
{
    GHashTable *pulls = g_hash_table_new(NULL, NULL);
    EACH (const Topic, topic, outline->topics)
        EACH (const Incident, incident, topic->incidents)
            if (incident->culprit == topic->pull && incident->verdict == VERDICT_LIKELY &&
                !incident->closed_by)
                g_hash_table_add(pulls, (gpointer)topic->pull);
    return pulls;
}
