#include "view/entry.h"

#include "base/list.h"
#include "base/text.h"
#include "model/site_path.h"
#include "template/wrap.h"
#include "view/builder_status.h"
#include "view/discussion.h"
#include "view/json.h"
#include "view/links.h"
#include "view/phrase.h"
#include "view/reason.h"
#include "view/short_card.h"

#include <string.h>

#define TITLE_CHARS 160
#define LINE_CHARS 160
#define LINES_SHOWN 2
#define OTHER_CAUSES_SHOWN 3
#define NAMED 6
#define NAMED_BRIEFLY 3
#define LINKS_SHOWN 12
#define ECHO_BYTES 30
#define NAME_COLUMNS 39 /* with the count of failures */

static const Report *first_report(const Incident *incident)
{
    return (incident->reports->len ? incident->reports : incident->lead->reports)->pdata[0];
}

static const Pull *pull_of(const Topic *topic)
{
    return topic->pull ? topic->pull : outline_lead(topic)->lead->pull;
}

char *card_label(const Topic *topic)
{
    if (!pull_is_change(pull_of(topic)))
        return g_strdup(first_report(outline_lead(topic))->builder);
    if (topic->pull)
        return phrase_pull(topic->pull);
    const GPtrArray *prs = outline_lead(topic)->extent.prs;
    return prs->len ? phrase_some(prs, NAMED_BRIEFLY) : phrase_pull(pull_of(topic));
}

const char *card_url(const Topic *topic)
{
    return pull_is_change(pull_of(topic)) ? pull_of(topic)->url
                                          : first_report(outline_lead(topic))->url;
}

static char *blamed_in(const Report *report)
{
    g_autoptr(GPtrArray) names = list_new(g_free);
    EACH (const Person, person, report->blamed)
        list_add_string_once(names, person_label(person));
    g_autofree char *some = phrase_some(names, NAMED);
    return names->len ? g_strconcat("blamed: ", some, NULL) : NULL;
}

static void put_heading(cJSON *card, const Topic *topic)
{
    const Pull *pull = pull_of(topic);
    if (incident_is_undecided(outline_lead(topic)->lead) && !topic->pull) {
        json_put_text(card, "title", "fails, and no culprit is known");
        json_put_text(card, "author", NULL);
    } else if (!pull_is_change(pull)) {
        const Failure *chosen = topic->failures->pdata[0];
        json_put_text(card, "title", "in a build with no PR");
        json_take_text(card, "author", blamed_in(failure_first_report(chosen)));
    } else if (!topic->pull) {
        json_put_text(card, "title", "fail alike");
        json_put_text(card, "author", NULL);
    } else {
        json_take_text(card, "title", pull->title ? text_truncate(pull->title, TITLE_CHARS) : NULL);
        json_put_text(card, "author", person_label(pull->author));
    }
    json_take_text(card, "label", card_label(topic));
    json_put_text(card, "url", card_url(topic));
    json_put_flag(card, "has_pr", pull_is_change(pull));
    json_put_flag(card, "unresolved",
                  pull_is_change(pull) && !outline_lead(topic)->closed_by &&
                      !finding_is_among(FINDING_OUTLASTED, outline_lead(topic)->lead->findings));
}

cJSON *card_topic(const View *view, const Topic *topic)
{
    const Incident *lead = outline_lead(topic);
    const Pull *pull = pull_of(topic);
    gboolean is_culprit = topic->section != SECTION_INHERITED;
    TimeFormat clock = phrase_clock(view);
    cJSON *card = cJSON_CreateObject();
    put_heading(card, topic);
    json_take_text(card, "resolution", is_culprit ? phrase_closing(&clock, lead) : NULL);
    json_take_text(card, "resolution_url", is_culprit ? links_closing(view->config, lead) : NULL);
    json_take_text(card, "history_url", links_site_url(view->config, site_path_pull(pull)));
    json_put_flag(card, "urgent", lead->verdict == VERDICT_LIKELY);
    json_put(card, "short", short_card(view, topic));
    if (view->pages)
        json_take_text(card, "href", links_topic_href(view, topic));
    json_put_array(card, "failures");
    return card;
}

/* The summary is made of the tool's message and what that quotes, so those lines only repeat it. */
static gboolean adds_nothing(const char *line, const Cause *cause)
{
    gsize length = strlen(cause->summary), part = MIN(length, ECHO_BYTES);
    gboolean echoes = memmem(line, strlen(line), cause->summary, part) ||
                      memmem(line, strlen(line), cause->summary + length - part, part) ||
                      strstr(cause->summary, line);
    return echoes || !line[strspn(line, " ^~|")] || (cause->test && strstr(line, cause->test)) ||
           (cause->file && g_str_has_prefix(line, cause->file));
}

static void put_proof(cJSON *card, const Cause *cause)
{
    g_autoptr(GPtrArray) lines = list_new(g_free);
    EACH (const char, line, cause->excerpt) {
        g_autofree char *plain = text_one_line(line);
        if (lines->len < LINES_SHOWN && !adds_nothing(plain, cause))
            g_ptr_array_add(lines, text_truncate(plain, LINE_CHARS));
    }
    json_put_strings(card, "lines", lines);
}

static void put_cause(cJSON *card, const View *view, const Cause *cause)
{
    json_put_text(card, "id", cause->id);
    json_take_text(card, "cause", phrase_cause(cause));
    links_put_cause(card, view->pages, cause);
}

static void put_other_causes(cJSON *card, const Incident *incident)
{
    g_autoptr(GPtrArray) causes = report_other_causes(incident->reports, incident->lead->cause);
    g_autoptr(GPtrArray) lines = list_new(g_free);
    for (guint i = 0; i < MIN(causes->len, OTHER_CAUSES_SHOWN); i++)
        g_ptr_array_add(lines, phrase_cause(causes->pdata[i]));
    if (causes->len > lines->len)
        g_ptr_array_add(lines, phrase_count(causes->len - lines->len, "more cause"));
    json_put_strings(card, "others", lines);
}

static void put_build_links(cJSON *card, const GPtrArray *reports, guint most)
{
    cJSON *links = json_put_array(card, "links");
    guint shown = MIN(reports->len, most);
    for (guint i = 0; i < shown; i++) {
        const Report *report = reports->pdata[i];
        cJSON *link = json_append_object(links);
        json_put_text(link, "label", report->builder);
        json_put_text(link, "url", report->url);
        json_put_flag(link, "last", i + 1 == shown);
    }
    json_put_number(card, "more_links", reports->len - shown);
}

static char *after_revert_in(const Incident *incident)
{
    guint late = 0;
    EACH (const Report, report, incident->reports)
        late += failure_after_revert(incident->lead->pull, report);
    if (late == incident->reports->len)
        return g_strdup(late == 1 ? "Reported after the revert."
                                  : "All reported after the revert.");
    return late ? g_strdup_printf("%u reported after the revert.", late) : NULL;
}

cJSON *card_breakage(const View *view, const Topic *topic, const Incident *incident, gboolean full)
{
    const Report *report = incident->lead->reports->pdata[0];
    const Cause *cause = incident->lead->cause;
    TimeFormat clock = phrase_clock(view);
    g_autoptr(GPtrArray) builders = report_builders(incident->reports);

    cJSON *card = cJSON_CreateObject();
    put_cause(card, view, cause);
    json_put_incident_marks(card, incident);
    json_put_flag(card, "full", full);
    json_put_text(card, "kind", phrase_kind(cause->kind));
    json_take_text(card, "extent", phrase_extent(&clock, incident));
    json_take_text(card, "reason", short_card_reason(view, topic, incident));
    json_put_flag(card, "several", builders->len > 1);
    json_take_text(card, "builder_names",
                   phrase_some(builders, full ? LINKS_SHOWN : NAMED_BRIEFLY));
    json_take_text(card, "health",
                   phrase_sentence(phrase_health_and_age(&clock, incident->reports)));
    json_put_flag(card, "red", incident->health.red > 0);
    json_take_text(card, "after_revert", after_revert_in(incident));
    json_put_text(card, "build_url", report->url);
    json_put_text(card, "log_url", report->log_url);
    json_put_text(card, "reproduce", cause->reproduce);
    put_build_links(card, incident->reports, full ? LINKS_SHOWN : NAMED_BRIEFLY);
    put_other_causes(card, incident);
    put_proof(card, cause);
    short_card_put_suspects(card, &clock, incident->lead);
    discussion_put(card, view->config, &clock, incident);
    if (view->pages)
        links_put_breakage(card, view, topic, incident);
    return card;
}

/* Lists the PRs of some reports: the first few with a link to their build, the rest by number. */
static void put_spread(cJSON *card, const View *view, const GPtrArray *reports, int names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) unlinked = list_new(g_free);
    cJSON *links = json_put_array(card, "links");
    int linked = 0;
    EACH (const Report, report, reports) {
        const Pull *pull = selection_pull_of(view->digest->selection, report);
        if (!pull->number || !g_hash_table_add(seen, (gpointer)pull))
            continue;
        if (linked == LINKS_SHOWN) {
            g_ptr_array_add(unlinked, phrase_pull(pull));
            continue;
        }
        cJSON *link = json_append_object(links);
        json_take_text(link, "label", phrase_pull(pull));
        json_put_text(link, "url", report->url);
        json_put_text(link, "pr_url", pull->url);
        json_put_flag(link, "first", linked++ == 0);
    }
    TimeFormat clock = phrase_clock(view);
    const Report *first = reports->pdata[0];
    g_autofree char *count =
        linked ? phrase_count(g_hash_table_size(seen), "PR") : phrase_count(reports->len, "build");
    g_autofree char *when =
        reports->len > 1 ? phrase_time(&clock, first->time) : phrase_at(&clock, first->time);
    json_take_text(card, "extent",
                   g_strconcat(count, reports->len > 1 ? " since " : " ", when, NULL));
    json_put_flag(card, "has_pr", linked > 0);
    json_take_text(card, "more_names", phrase_some(unlinked, MAX(names - linked, 0)));
}

cJSON *card_noise(const View *view, const Topic *topic, int names)
{
    const Incident *incident = outline_lead(topic);
    g_autoptr(GPtrArray) reports = outline_chosen_reports(topic);
    g_autoptr(GPtrArray) builders = report_builders(reports);
    const Report *last = reports->pdata[reports->len - 1];
    const Cause *cause = report_main_cause(last);
    TimeFormat clock = phrase_clock(view);

    cJSON *card = cJSON_CreateObject();
    put_cause(card, view, cause);
    put_spread(card, view, reports, names);
    json_take_text(card, "builder_names", phrase_some(builders, NAMED_BRIEFLY));
    json_take_text(card, "health", phrase_sentence(phrase_health(&clock, reports)));
    json_put_flag(card, "red", incident_health(reports).red > 0);
    json_put_text(card, "build_url", last->url);
    json_take_text(card, "reason", reason_of_sighting(incident->lead, view->zone));
    g_autoptr(GPtrArray) workers = report_workers(reports);
    if (incident->verdict == VERDICT_MACHINE)
        json_take_text(card, "worker", phrase_workers(workers));
    else
        json_take_text(card, "history_url",
                       links_site_url(view->config, site_path_failure(cause->id)));
    if (view->pages)
        links_put_noise(card, view, topic, builders);
    return card;
}

cJSON *card_builder(const View *view, const DigestBuilder *builder)
{
    cJSON *card = json_builder(builder);
    TimeFormat clock = phrase_clock(view);
    const int *verdicts = builder->counts.verdicts;
    int other = verdicts[VERDICT_UNCLEAR] + verdicts[VERDICT_INHERITED];
    json_put_number(card, "other", other);
    g_autofree char *failed = g_strdup_printf(" %u", builder->reports->len);
    g_autofree char *name = text_truncate(builder->name, WRAP_COLUMNS);
    gsize width = text_width(name, strlen(name));
    gboolean fits = width + strlen(failed) <= NAME_COLUMNS;
    json_take_text(card, "row",
                   g_strdup_printf("%s%s%*s%8d%10d%8d%6d%6d%%", name, fits ? "" : "\n",
                                   (int)(NAME_COLUMNS - (fits ? width : 0)), failed,
                                   verdicts[VERDICT_LIKELY], verdicts[VERDICT_RECURRING],
                                   verdicts[VERDICT_MACHINE], other,
                                   json_noise_percent(&builder->counts)));
    builder_status_put(card, view->config, &clock, builder_status_find(view, builder->name));
    const char *standing = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(card, "standing"));
    json_take_text(card, "health",
                   standing ? g_strdup(standing) : phrase_health(&clock, builder->reports));
    json_take_text(card, "history_url",
                   links_site_url(view->config, site_path_builder(builder->name)));
    return card;
}
