#include "view/load_pull.h"

#include "base/list.h"
#include "judge/pull_summary.h"
#include "judge/resolution.h"
#include "mail/intent.h"
#include "store/commits.h"
#include "store/pulls.h"

#include <string.h>

#define RELATED_MAX 200

/* Takes `shas`. Returns const Commit *. */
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

static GPtrArray *load_mentioners(const Context *context, Evidence *evidence, const char *key)
{
    return load_commits(context, evidence,
                        commits_mentioning(context->store, key, window_end(&evidence->window)));
}

/* Takes `keys`. */
static void add_related(const Context *context, Evidence *evidence, Pull *pull, GPtrArray *keys)
{
    EACH (const char, key, keys) {
        g_autoptr(GPtrArray) commits = load_mentioners(context, evidence, key);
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
    add_related(
        context, evidence, pull,
        commit_keys(pull->number, pull->commit ? pull->commit->sha : NULL, pull->intent.title_key));
    for (guint i = 0; i < pull->related->len; i++) {
        const Commit *commit = pull->related->pdata[i];
        add_related(context, evidence, pull,
                    commit_keys(commit->pr, commit->sha, commit->intent.title_key));
    }
    list_sort(pull->related, compare_commits);
}

static Pull *read_pull(const Context *context, Evidence *evidence, const char *repository,
                       int number)
{
    g_auto(PullRecords) records = pulls_get(context->store, repository, number);
    /* Only the project's own commits are stored. */
    g_autoptr(GPtrArray) numbered =
        repository ? g_ptr_array_new()
                   : load_commits(context, evidence, commits_with_number(context->store, number));
    Pull *pull = pull_summary_new(&records, numbered, context->config->project.repository);
    if (!repository)
        load_related(context, evidence, pull);
    return pull;
}

const Pull *load_pull(const Context *context, Evidence *evidence, const char *repository,
                      int number)
{
    Pull *pull = number ? read_pull(context, evidence, repository, number) : pull_new(0);
    pull->outcome = resolution_decide(pull);
    g_hash_table_add(evidence->pulls, pull);
    return pull;
}

void load_build_fixes(const Context *context, Evidence *evidence, const Report *report)
{
    g_autofree char *key = commit_build_key(report->url);
    g_autoptr(GPtrArray) commits = key ? load_mentioners(context, evidence, key) : NULL;
    if (commits && commits->len)
        g_hash_table_insert(evidence->build_fixes, (gpointer)report, g_steal_pointer(&commits));
}
