#include "view/card_extent.h"

#include "base/list.h"
#include "base/text.h"
#include "view/coverage.h"
#include "view/flake_rate.h"

#define LINKS_SHOWN 12
#define NAMED_BRIEFLY 3

/* The reports that a card is about, and what they add up to. */
typedef struct {
    const Topic *topic;
    const Incident *lead;
    const TimeFormat *clock;
    const GPtrArray *reports;
    const GPtrArray *builders;
    Health health;
    gint64 first;
    gboolean has_own; /* the first of `builders` is the reader's */
} Reach;

/* "11 builders since 03:12, 9 still red: clang-x86_64-debian-fast and 10 more" */
static char *describe_spread(const Reach *reach)
{
    const GPtrArray *builders = reach->builders;
    g_autofree char *health =
        phrase_health_as(reach->clock, &reach->health, reach->first, HEALTH_BRIEF);
    const char *comma = health ? ", " : "";
    g_autofree char *when =
        (builders->len == 1 ? phrase_at : phrase_time)(reach->clock, reach->first);
    if (builders->len == 1)
        return g_strconcat("On ", builders->pdata[0], " ", when, comma, health, NULL);
    g_autofree char *names = phrase_some(builders, builders->len == 2 ? 2 : 1);
    return g_strdup_printf("%u builders since %s%s%s: %s", builders->len, when, comma,
                           health ? health : "", names);
}

/* "9 builders", unless there is only one, or one of the reader's own to name. */
static char *describe_builders(const Reach *reach)
{
    const GPtrArray *builders = reach->builders;
    return builders->len == 1 || reach->has_own ? phrase_some(builders, 1)
                                                : phrase_count(builders->len, "builder");
}

/* What follows a handled PR's number in one line: "reverted by #300391: merge.ll, 9 builders" */
static char *describe_outcome(const Reach *reach)
{
    const Incident *lead = reach->lead;
    if (!incident_is_over(lead) || !incident_is_breakage(lead) ||
        reach->topic->section == SECTION_INHERITED)
        return NULL;
    g_autofree char *closing = phrase_closing(NULL, lead);
    g_autofree char *what = phrase_what_broke(lead->lead->cause);
    g_autofree char *where = describe_builders(reach);
    g_autofree char *red = g_strdup_printf(" (%d still red)", reach->health.red);
    gboolean is_label = reach->builders->len == 1 && !pull_is_change(lead->lead->pull);
    return g_strconcat(closing ? closing : "green again", reach->health.red ? red : "", ": ", what,
                       is_label ? NULL : ", ", where, NULL);
}

static void put_only_on(cJSON *card, const Selection *selection, const Incident *incident)
{
    g_autoptr(GPtrArray) only_on = coverage_only_on(selection, incident, NULL);
    json_put_strings(card, "only_on", only_on);
    g_ptr_array_set_size(only_on, MIN((int)only_on->len, NAMED_BRIEFLY));
    g_autofree char *words = list_join(only_on, ", ");
    json_take_text(card, "only_on_words",
                   only_on->len ? g_strconcat("Only on ", words, NULL) : NULL);
}

/* What follows the PR's number in a line: "broke merge.ll on 9 builders" */
static char *describe_damage(const Reach *reach, guint more_causes)
{
    const Incident *lead = reach->lead;
    g_autofree char *what = phrase_what_broke(lead->lead->cause);
    if (reach->topic->section == SECTION_INHERITED) {
        g_autofree char *culprit = lead->culprit ? phrase_pull(lead->culprit) : NULL;
        return g_strdup_printf("was hit by the failure of %s, which came with %s", what,
                               culprit ? culprit : "an earlier commit");
    }
    const char *verb = lead->verdict == VERDICT_LIKELY ? "broke" : "may have broken";
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s", lead->culprit ? verb : "failed in", what);
    if (more_causes)
        g_string_append_printf(line, " and %u more", more_causes);
    g_autofree char *where = describe_builders(reach);
    if (reach->builders->len > 1 ||
        (pull_is_change(lead->lead->pull) && (lead->culprit || !incident_is_disowned(lead->lead))))
        g_string_append_printf(line, " on %s", where);
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    EACH (const Suspect, suspect, lead->lead->suspects)
        g_ptr_array_add(suspects, (gpointer)suspect->pull);
    g_autofree char *names = phrase_pulls(suspects, SIGHTING_SUSPECTS);
    if (suspects->len)
        g_string_append_printf(line, " (suspect%s: %s)", text_plural(suspects->len), names);
    return g_string_free(line, FALSE);
}

static void put_health(cJSON *card, const Reach *reach)
{
    char *health =
        phrase_health_as(reach->clock, &reach->health, reach->first,
                         incident_is_breakage(reach->lead) ? HEALTH_WITH_AGE : HEALTH_PLAIN);
    g_autofree char *closing = phrase_closing(reach->clock, reach->lead);
    json_take_text(card, "standing",
                   closing && reach->health.red ? g_strconcat(closing, ", but ", health, NULL)
                                                : g_strdup(closing ? closing : health));
    json_take_text(card, "health", phrase_sentence(health));
    json_put_flag(card, "red", reach->health.red > 0);
}

/* The causes in the reports besides the lead's own. Flakes and machine faults do not count. */
static guint count_more_causes(const Reach *reach, const Selection *selection)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Report, report, reach->reports)
        EACH (const Cause, cause, report->causes)
            if (selection_verdict(selection, report, cause) < VERDICT_RECURRING)
                g_hash_table_add(ids, cause->id);
    g_hash_table_remove(ids, reach->lead->lead->cause->id);
    return g_hash_table_size(ids);
}

/* Takes `label`. */
static cJSON *append_link(cJSON *links, char *label, const Report *report, guint index, guint count)
{
    cJSON *link = json_append_object(links);
    json_take_text(link, "label", label);
    json_put_text(link, "url", report->url);
    json_put_flag(link, "first", index == 0);
    json_put_flag(link, "last", index + 1 == count);
    return link;
}

static void put_builds(cJSON *card, const Reach *reach, guint most)
{
    cJSON *links = json_put_array(card, "links");
    guint shown = MIN(reach->reports->len, most);
    for (guint i = 0; i < shown; i++) {
        const Report *report = reach->reports->pdata[i];
        append_link(links, g_strdup(report->builder), report, i, shown);
    }
    json_put_number(card, "more_links", reach->reports->len - shown);
    json_put_text(card, "more_names", NULL);
    json_take_text(card, "extent", phrase_extent(reach->clock, reach->lead));
}

/* Lists the PRs that noise hit: the first few with a link to their build, the rest by number. */
static void put_hits(cJSON *card, const Reach *reach, const CardContext *context)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) hits = g_ptr_array_new();
    EACH (Report, report, reach->reports)
        if (report->pr &&
            g_hash_table_add(seen, (gpointer)selection_pull_of(context->selection, report)))
            g_ptr_array_add(hits, report);
    cJSON *links = json_put_array(card, "links");
    guint shown = MIN(hits->len, LINKS_SHOWN);
    g_autoptr(GPtrArray) unlinked = list_new(g_free);
    for (guint i = 0; i < hits->len; i++) {
        const Pull *pull = selection_pull_of(context->selection, hits->pdata[i]);
        if (i < shown)
            json_put_text(append_link(links, phrase_pull(pull), hits->pdata[i], i, shown), "pr_url",
                          pull->url);
        else
            g_ptr_array_add(unlinked, phrase_pull(pull));
    }
    json_put_number(card, "more_links", unlinked->len);
    json_take_text(card, "more_names", phrase_some(unlinked, MAX(context->names - (int)shown, 0)));
    json_put_flag(card, "has_pr", shown > 0);

    const Extent *stored = &reach->lead->extent;
    guint builds = reach->reports->len ? reach->reports->len : (guint)stored->reports;
    guint prs = reach->reports->len ? hits->len : stored->prs->len;
    g_autofree char *count = prs ? phrase_count(prs, "PR") : phrase_count(builds, "build");
    g_autofree char *when = (builds > 1 ? phrase_time : phrase_at)(reach->clock, reach->first);
    json_take_text(card, "extent", g_strconcat(count, builds > 1 ? " since " : " ", when, NULL));
}

/* Returns a copy of `builders` (char *) with the reader's own first. */
static GPtrArray *own_first(const GPtrArray *builders, GHashTable *own)
{
    GPtrArray *sorted = g_ptr_array_new();
    int count = 0;
    EACH (char, name, builders)
        g_ptr_array_insert(sorted, own && g_hash_table_contains(own, name) ? count++ : -1, name);
    return sorted;
}

void card_extent_put(cJSON *card, const CardContext *context, const Topic *topic,
                     const GPtrArray *reports)
{
    const Incident *lead = outline_lead(topic);
    const Extent *stored = &lead->extent;
    g_autoptr(GPtrArray) in_order =
        reports->len ? report_builders(reports) : g_ptr_array_ref(stored->builders);
    g_autoptr(GPtrArray) builders = own_first(in_order, context->own_builders);
    g_autoptr(GPtrArray) workers =
        reports->len ? report_workers(reports) : g_ptr_array_ref(stored->workers);
    Reach reach = {topic,
                   lead,
                   &context->clock,
                   reports,
                   builders,
                   lead->health,
                   stored->since,
                   context->own_builders && builders->len &&
                       g_hash_table_contains(context->own_builders, builders->pdata[0])};
    if (reports->len) {
        reach.health =
            incident_health(reports, topic->incidents->len == 1 && incident_is_breakage(lead)
                                         ? lead->lead->cause->id
                                         : NULL);
        reach.first = ((const Report *)reports->pdata[0])->time;
    }
    json_put_time(card, "began", lead->first);
    json_put_number(card, "builder_count", lead->health.builders);
    json_put_number(card, "report_count", stored->reports);
    json_put_number(card, "pr_count", stored->prs->len);
    json_put_number(card, "author_count", stored->authors);

    guint named = context->full ? LINKS_SHOWN : NAMED_BRIEFLY;
    guint more = incident_is_breakage(lead) ? count_more_causes(&reach, context->selection) : 0;
    json_put_flag(card, "several", builders->len > 1);
    json_take_text(card, "builder_names", phrase_some(builders, named));
    json_take_text(card, "worker", phrase_workers(workers));
    json_take_text(card, "more_causes", more ? phrase_count(more, "more cause") : NULL);
    json_take_text(card, "spread", describe_spread(&reach));
    json_take_text(card, "damage", describe_damage(&reach, more));
    json_take_text(card, "outcome_words", describe_outcome(&reach));
    put_only_on(card, context->selection, lead);
    put_health(card, &reach);
    if (topic->section == SECTION_RECURRING) {
        FlakeRate rate = flake_rate_of(context->selection, lead);
        json_take_text(card, "rate_words", flake_rate_describe_fully(&rate));
    }
    if (incident_is_breakage(lead))
        put_builds(card, &reach, named);
    else
        put_hits(card, &reach, context);
}
