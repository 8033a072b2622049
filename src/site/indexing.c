#include "site/indexing.h"

#include "base/list.h"
#include "model/site_path.h"
#include "site/groups.h"
#include "store/queries.h"

#include "store/site_reports.h"
#include "view/reason.h"

/* One cause in one report. */
typedef struct {
    const Report *report;
    const Failure *failure;
    const Cause *cause;
    Verdict verdict;
} ShownCause;

static int day_of(gint64 moment, GTimeZone *zone)
{
    int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, moment);
    return (int)(MAX(moment + g_time_zone_get_offset(zone, interval), 0) / DAY);
}

/* Takes `lines`, which holds char *. */
static void take_lines(cJSON *details, const char *key, GPtrArray *lines)
{
    json_take_text(details, key, list_join(lines, "\n"));
    g_ptr_array_unref(lines);
}

static void add_commit(GPtrArray *names, const Pull *pull, const Commit *commit)
{
    int number = commit ? pull_number_of_commit(pull, commit) : 0;
    g_autofree char *label = number ? g_strdup_printf("#%d", number) : NULL;
    list_add_string_once(names, label);
    list_add_string_once(names, commit ? commit->sha : NULL);
}

/* The merge, and the commits that acted on it. */
static GPtrArray *commits_of(const Failure *failure)
{
    const Pull *pull = failure->pull;
    GPtrArray *names = list_new(g_free);
    list_add_string_once(names, pull->commit ? pull->commit->sha : NULL);
    const GPtrArray *lists[] = {pull->outcome.reverts, pull->outcome.relands, pull->outcome.fixes};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (const Commit, commit, lists[i])
            add_commit(names, pull, commit);
    add_commit(names, pull, failure_incident(failure)->closed_by);
    return names;
}

static void put_for_search(cJSON *details, const ShownCause *entry)
{
    GPtrArray *people = list_new(g_free), *tests = list_new(g_free), *messages = list_new(g_free);
    EACH (const Person, person, entry->report->blamed) {
        list_add_string_once(people, person->name);
        list_add_string_once(people, person->login);
    }
    EACH (const Cause, cause, entry->report->causes) {
        list_add_string_once(tests, cause->test);
        list_add_string_once(messages, cause == entry->cause ? NULL : cause->summary);
        list_add_string_once(messages, cause->file);
    }
    take_lines(details, "blamed", people);
    take_lines(details, "tests", tests);
    take_lines(details, "messages", messages);
    take_lines(details, "commits", commits_of(entry->failure));
}

static void put_for_feed(cJSON *details, const Site *site, const Failure *failure)
{
    const Incident *incident = failure_incident(failure);
    const Commit *closing = phrase_closing_commit(incident);
    json_take_text(details, "reason", reason_of_failure(failure, site->zone));
    json_take_text(details, "outcome", phrase_sentence(phrase_closing(&site->clock, incident)));
    json_put_time(details, "closed", closing ? closing->time : 0);
}

static void drop_empty(cJSON *details)
{
    for (cJSON *item = details->child, *next; item; item = next) {
        next = item->next;
        if (!item->valuestring || !*item->valuestring)
            cJSON_Delete(cJSON_DetachItemViaPointer(details, item));
    }
}

static cJSON *details_of(const Site *site, const Segment *segment, const ShownCause *entry)
{
    const Report *report = entry->report;
    const Pull *pull = entry->failure->pull;
    cJSON *details = cJSON_CreateObject();
    json_take_text(details, "label", phrase_pull(pull));
    json_put_text(details, "title", pull->title);
    json_put_text(details, "pr_url", pull->url);
    json_put_text(details, "name", pull->author->name);
    json_put_text(details, "login", pull->author->login);
    json_put_text(details, "resolution",
                  pull->outcome.resolved_by ? verdict_resolution_names[pull->outcome.resolution]
                                            : NULL);
    Report on_page = *report; /* a further breakage is on the page of its own PR */
    on_page.pr = pull->number;
    json_take_text(details, "href", links_report_href(&on_page, site->zone));
    json_take_text(details, "failure_href", links_failure_href(&on_page, site->zone));
    json_put_text(details, "id", entry->cause->id);
    links_put_cause(details, segment->pages, entry->cause);
    json_take_text(details, "cause", phrase_cause(entry->cause));
    if (indexing_text(details, "history_href")) {
        json_take_text(details, "proof", list_join(entry->cause->excerpt, "\n"));
        json_put_text(details, "reproduce", entry->cause->reproduce);
        json_put_text(details, "log_url", report->log_url);
    }
    /* No page shows this. It makes the entry change when Buildbot's answer grows old. */
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)report);
    if (report->recovery.state == RECOVERY_RED)
        json_take_text(details, "health", phrase_health(&site->clock, alone));
    put_for_feed(details, site, entry->failure);
    put_for_search(details, entry);
    drop_empty(details);
    return details;
}

static void put_entry(EntryUpdate *update, const Site *site, const Segment *segment,
                      const ShownCause *entry, EntryRole role)
{
    const Report *report = entry->report;
    const Incident *incident = failure_incident(entry->failure);
    g_autoptr(cJSON) details = details_of(site, segment, entry);
    gboolean is_open =
        incident_is_breakage(incident) && (incident->state == STATE_OPEN || incident->health.red);
    SiteEntry stored = {
        .time = report->time,
        .day = day_of(report->time, site->zone),
        .role = role,
        .verdict = entry->verdict,
        .has_history = indexing_text(details, "history_href") != NULL,
        .recovery = report->recovery.state,
        .recovery_time = report->recovery.time,
        .builder = report->builder,
        .worker = report->worker,
        .pull = entry->failure->pull->number ? indexing_text(details, "label") : NULL,
        .author = segment_author(segment, entry->failure->pull),
        .id = entry->cause->id,
        .url = report->url,
        .open_report = is_open ? report->serial : 0,
    };
    site_entries_put(update, &stored, details);
    if (role != ROLE_MAIN)
        return;
    g_autoptr(GPtrArray) former_ids = site_reports_former_ids(site->context->store, report->serial);
    stored.role = ROLE_FORMER;
    EACH (const char, id, former_ids) {
        stored.id = id;
        site_entries_put(update, &stored, details);
    }
}

static void mark_pages(const SiteEntry *entry, gpointer data)
{
    Site *site = data;
    page_mark_stale(site, PAGE_BUILDER, entry->builder);
    page_mark_stale(site, PAGE_AUTHOR, entry->author);
    page_mark_stale(site, PAGE_FAILURE,
                    entry->has_history || entry->role == ROLE_FORMER ? entry->id : NULL);
}

static void put_report(EntryUpdate *update, const Site *site, const Segment *segment,
                       const Failure *failure, const Report *report, EntryRole role)
{
    const char *id = failure->cause->id;
    EACH (const Cause, cause, report->causes) {
        if (g_str_equal(cause->id, id))
            put_entry(update, site, segment,
                      &(ShownCause){report, failure, cause, failure_verdict(failure)}, role);
        else if (role == ROLE_MAIN &&
                 selection_verdict(segment->digest->selection, report, cause) == VERDICT_RECURRING)
            put_entry(update, site, segment,
                      &(ShownCause){report, failure, cause, VERDICT_RECURRING}, ROLE_FLAKE);
    }
}

void indexing_put_week(Site *site, const Segment *segment, const Window *week)
{
    g_autoptr(Digest) digest = segment_digest(segment, week);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EntryUpdate *update = site_entries_begin_update(site->index, week, mark_pages, site);
    /* A report counts under its most urgent failure, as it does in a digest. */
    EACH (const Failure, failure, digest->failures)
        EACH (Report, report, failure->reports)
            put_report(update, site, segment, failure, report,
                       g_hash_table_add(seen, report) ? ROLE_MAIN : ROLE_FURTHER);
    site_entries_end_update(update);
}

const char *indexing_text(const cJSON *details, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(details, key));
}

void indexing_copy(cJSON *model, const cJSON *details, const char *const *keys)
{
    for (; *keys; keys++)
        json_put_text(model, *keys, indexing_text(details, *keys));
}
