#include "model/report.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/url.h"

#include <string.h>

#define URL_MAX_BYTES 500

Episode *report_episode_new(const char *cause)
{
    return g_memdup2(&(Episode){g_strdup(cause), .commits = g_ptr_array_new()}, sizeof(Episode));
}

void report_episode_free(Episode *episode)
{
    g_free(episode->cause);
    g_free(episode->other_checkout);
    g_free(episode->recovery.url);
    g_ptr_array_unref(episode->commits);
    g_free(episode);
}

Report *report_new(void)
{
    Report *report = g_new0(Report, 1);
    report->tags = list_new(g_free);
    report->authors = list_new(person_free);
    report->blamed = list_new(person_free);
    report->causes = list_new(cause_free);
    report->episodes = list_new(report_episode_free);
    report->notes = list_new(note_free);
    return report;
}

void report_free(Report *report)
{
    g_free(report->master);
    g_free(report->builder);
    g_free(report->url);
    g_free(report->build_key);
    g_free(report->worker);
    g_free(report->project);
    g_free(report->step);
    g_free(report->branch);
    g_free(report->repository);
    g_free(report->pr_url);
    g_free(report->title);
    g_ptr_array_unref(report->tags);
    g_ptr_array_unref(report->authors);
    g_ptr_array_unref(report->blamed);
    g_free(report->log);
    g_ptr_array_unref(report->causes);
    g_free(report->log_url);
    g_free(report->projects);
    g_ptr_array_unref(report->episodes);
    g_ptr_array_unref(report->notes);
    g_free(report);
}

const Cause *report_main_cause(const Report *report)
{
    return report->causes->pdata[0];
}

const Cause *report_cause(const Report *report, const char *id)
{
    EACH (const Cause, cause, report->causes)
        if (strcmp(cause->id, id) == 0)
            return cause;
    return NULL;
}

gboolean report_is_batch(const Report *report)
{
    return report->position && !report->from_list;
}

const Episode *report_episode(const Report *report, const char *id)
{
    static GPtrArray no_commits;
    static const Episode unknown = {.commits = &no_commits};
    EACH (const Episode, episode, report->episodes)
        if (strcmp(episode->cause, id) == 0)
            return episode;
    return &unknown;
}

const Recovery *report_recovery(const Report *report, const char *id)
{
    static const int weights[] = {[RECOVERY_RED] = 2, [RECOVERY_UNKNOWN] = 1, [RECOVERY_GREEN] = 0};
    const Recovery *whole =
        &report_episode(report, id ? id : report_main_cause(report)->id)->recovery;
    for (guint i = 1; !id && i < report->causes->len; i++) {
        const Recovery *own =
            &report_episode(report, ((const Cause *)report->causes->pdata[i])->id)->recovery;
        if (own->state == whole->state ? own->time > whole->time
                                       : weights[own->state] > weights[whole->state])
            whole = own;
    }
    return whole;
}

gboolean report_has_range(const Report *report, const char *id)
{
    gint64 base = report_episode(report, id)->base;
    return base && report->position - base <= REPORT_RANGE_MAX;
}

gboolean report_is_concerned_by(const Report *report, const BranchCommit *commit)
{
    g_autoptr(GPtrArray) projects = list_split(report->projects, ",");
    return branch_commit_is_candidate(commit, projects, report->causes);
}

gint64 report_last_failing(const Report *report, const char *id)
{
    return MAX(report_episode(report, id)->last_position, report->position);
}

const char *report_worker(const Report *report)
{
    return report->worker ? report->worker : report->builder;
}

static const char *builder_of(const Report *report)
{
    return report->builder;
}

static GPtrArray *distinct_names(const GPtrArray *reports,
                                 const char *(*name_of)(const Report *report))
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Report, report, reports)
        if (g_hash_table_add(seen, (gpointer)name_of(report)))
            g_ptr_array_add(names, (gpointer)name_of(report));
    return names;
}

GPtrArray *report_builders(const GPtrArray *reports)
{
    return distinct_names(reports, builder_of);
}

GPtrArray *report_workers(const GPtrArray *reports)
{
    return distinct_names(reports, report_worker);
}

GPtrArray *report_other_causes(const GPtrArray *reports, const Cause *except)
{
    GPtrArray *others = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, except->id);
    EACH (const Report, report, reports)
        EACH (Cause, cause, report->causes)
            if (g_hash_table_add(seen, cause->id))
                g_ptr_array_add(others, cause);
    return others;
}

const Report *report_first_on(const GPtrArray *reports, GHashTable *builders)
{
    EACH (const Report, report, reports)
        if (builders && g_hash_table_contains(builders, report->builder))
            return report;
    return NULL;
}

int report_compare(gconstpointer a, gconstpointer b)
{
    const Report *first = a, *second = b;
    int order = COMPARE(first->time, second->time);
    order = order ? order : strcmp(first->builder, second->builder);
    order = order ? order : COMPARE(first->number, second->number);
    return order ? order : strcmp(first->master, second->master);
}

guint report_insert(GPtrArray *reports, const Report *report)
{
    guint index = reports->len;
    while (index > 0 && report_compare(report, reports->pdata[index - 1]) < 0)
        index--;
    g_ptr_array_insert(reports, (int)index, (gpointer)report);
    return index;
}

char *report_master(const char *url)
{
    static Pattern below_base = PATTERN("(?i)(?:/api/v2|/builders/.*)?/*\\z");
    g_autoptr(GUri) uri = strlen(url) <= URL_MAX_BYTES ? url_parse(url) : NULL;
    if (!uri || !g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(uri)))
        return NULL;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    g_autofree char *base = pattern_replace(&below_base, g_uri_get_path(uri), "");
    int port = g_uri_get_port(uri);
    g_autofree char *joined = g_uri_join(G_URI_FLAGS_ENCODED, NULL, NULL, host,
                                         port == 80 || port == 443 ? -1 : port, base, NULL, NULL);
    return g_strconcat(joined + strlen("//"), "/", NULL);
}

char *report_parse_url(const char *url, char **builder, gint64 *number)
{
    static Pattern build =
        PATTERN("^https?://\\S*?[#/]builders/([^/\\s]+)/builds/(\\d{1,15})(?!\\d)");
    g_autofree char *start = g_strndup(url, URL_MAX_BYTES);
    g_autoptr(Match) match = pattern_match(&build, start);
    g_autofree char *plain = match ? pattern_group(match, 0) : NULL;
    if (!text_is_web_url(plain))
        return NULL;
    if (builder)
        *builder = pattern_group(match, 1);
    if (number)
        *number = pattern_number(match, 2);
    return g_steal_pointer(&plain);
}
