#include "view/load.h"

#include "base/list.h"
#include "judge/pull_summary.h"
#include "mail/intent.h"
#include "store/commits.h"
#include "store/mails.h"
#include "store/pulls.h"

#include <string.h>

#define RELATED_MAX 200

/* Takes `shas`. Returns const Commit *, each of which is loaded only once. */
static GPtrArray *load_commits(const Context *context, Evidence *evidence, GPtrArray *shas)
{
    GPtrArray *commits = g_ptr_array_new();
    for (guint i = 0; i < MIN(shas->len, RELATED_MAX); i++) {
        Commit *commit = g_hash_table_lookup(evidence->commits, shas->pdata[i]);
        if (!commit && (commit = commits_get(context->store, shas->pdata[i]))) {
            commit->intent =
                intent_parse(commit->title, commit->message, context->config->project.repository);
            g_hash_table_insert(evidence->commits, commit->sha, commit);
        }
        if (commit)
            g_ptr_array_add(commits, commit);
    }
    g_ptr_array_unref(shas);
    return commits;
}

/* Takes `keys`. */
static void add_mentioners(const Context *context, Evidence *evidence, Pull *pull, GPtrArray *keys)
{
    EACH (const char, key, keys) {
        g_autoptr(GPtrArray) commits =
            load_commits(context, evidence,
                         commits_mentioning(context->store, key, window_end(&evidence->window)));
        EACH (Commit, commit, commits)
            if (pull->related->len < RELATED_MAX && commit != pull->commit &&
                !g_ptr_array_find(pull->related, commit, NULL))
                g_ptr_array_add(pull->related, commit);
    }
    g_ptr_array_unref(keys);
}

static int compare_commits(gconstpointer a, gconstpointer b)
{
    const Commit *first = a, *second = b;
    int order = COMPARE(first->time, second->time);
    order = order ? order : COMPARE(first->intent.action, second->intent.action);
    return order ? order : strcmp(first->sha, second->sha);
}

static void load_related(const Context *context, Evidence *evidence, Pull *pull)
{
    add_mentioners(
        context, evidence, pull,
        commit_keys(pull->number, pull->commit ? pull->commit->sha : NULL, pull->intent.title_key));
    for (guint i = 0; i < pull->related->len; i++) {
        const Commit *commit = pull->related->pdata[i];
        add_mentioners(context, evidence, pull,
                       commit_keys(commit->pr, commit->sha, commit->intent.title_key));
    }
    list_sort(pull->related, compare_commits);
}

static const Pull *load_pull(const Context *context, Evidence *evidence, int number)
{
    Pull *pull = evidence_pull(evidence, number);
    if (pull)
        return pull;
    if (number) {
        g_auto(PullRecords) records = pulls_get(context->store, NULL, number);
        g_autoptr(GPtrArray) numbered =
            load_commits(context, evidence, commits_with_number(context->store, number));
        pull = pull_summary_new(&records, numbered, context->config->project.repository);
        load_related(context, evidence, pull);
    } else {
        pull = pull_new(0);
    }
    g_hash_table_insert(evidence->pulls, GINT_TO_POINTER(number), pull);
    return pull;
}

static void load_sightings(const Context *context, Evidence *evidence, const char *id, gint64 since)
{
    const GArray *sightings = evidence_load_sightings(context->store, evidence, id, since);
    for (guint i = 0; i < sightings->len; i++)
        load_pull(context, evidence, g_array_index(sightings, Sighting, i).pr);
}

/* A reland may come long after the first try, so its causes are looked for in all of the past. */
static void load_history(const Context *context, Evidence *evidence, gboolean of_relands)
{
    EACH (const Report, report, evidence->reports) {
        if (of_relands && load_pull(context, evidence, report->pr)->intent.action != ACTION_RELAND)
            continue;
        const Report *first = evidence->reports->pdata[0];
        EACH (const Cause, cause, report->causes)
            if (cause->kind != KIND_INFRA && !g_hash_table_contains(evidence->sightings, cause->id))
                load_sightings(context, evidence, cause->id,
                               of_relands ? 0 : first->time - EVIDENCE_REACH);
    }
}

Analysis *load_analysis(const Context *context, const EvidenceQuery *query, GError **error)
{
    Store *store = context->store;
    g_autoptr(Evidence) evidence = evidence_new(&query->window);
    store_begin_reading(store);
    evidence_load_reports(store, evidence, query);
    load_history(context, evidence, TRUE);
    load_history(context, evidence, FALSE);
    for (guint i = 0; query->watched && i < query->watched->len; i++)
        load_pull(context, evidence, g_array_index(query->watched, int, i));
    if (!query->pr && !query->id && !query->url)
        g_ptr_array_extend_and_steal(
            evidence->set_aside,
            mails_set_aside(store, 0, query->with_late ? query->late_since : query->window.since,
                            window_end(&query->window)));
    return store_commit(store, error)
               ? analysis_new(g_steal_pointer(&evidence), context->config->digest.timezone)
               : NULL;
}
