#include "view/load_pull.h"

#include "base/list.h"
#include "judge/pull_summary.h"
#include "judge/resolution.h"
#include "mail/intent.h"
#include "store/changes.h"
#include "store/commits.h"
#include "store/pulls.h"

#include <string.h>

#define RELATED_MAX 200
/* Titles are used again, so a title alone links only changes that are this close. */
#define TITLE_REACH (90 * DAY)

static gboolean reverts_stored_commit(Store *store, const Intent *intent)
{
    EACH (const char, target, intent->body_targets)
        if (intent->action == ACTION_REVERT && commit_target_is_sha(target) &&
            commits_has_prefix(store, target))
            return TRUE;
    return FALSE;
}

/* Takes `shas`. Returns const Commit *. */
static GPtrArray *load_commits(const Context *context, Evidence *evidence, GPtrArray *shas)
{
    GPtrArray *commits = g_ptr_array_new();
    for (guint i = 0; i < MIN(shas->len, RELATED_MAX); i++) {
        Commit *commit = g_hash_table_lookup(evidence->commits, shas->pdata[i]);
        if (!commit && (commit = commits_get(context->store, shas->pdata[i]))) {
            commit->intent =
                intent_parse(commit->title, commit->message, context->config->project.repository);
            commit->reverts_stored_commit = reverts_stored_commit(context->store, &commit->intent);
            commit->position = changes_position(context->store, commit->sha);
            g_hash_table_insert(evidence->commits, commit->sha, commit);
        }
        if (commit)
            g_ptr_array_add(commits, commit);
    }
    g_ptr_array_unref(shas);
    return commits;
}

/* Collects commits for one PR or report. */
typedef struct {
    const Context *context;
    Evidence *evidence;
    GPtrArray *found;
    const Commit *merge; /* is left out; may be NULL */
} Search;

/* Takes `shas`. */
static void add_commits(const Search *search, GPtrArray *shas, gboolean only_undoing)
{
    g_autoptr(GPtrArray) commits = load_commits(search->context, search->evidence, shas);
    EACH (Commit, commit, commits)
        if (search->found->len < RELATED_MAX && commit != search->merge &&
            (!only_undoing || commit_is_undoing(commit)) &&
            !g_ptr_array_find(search->found, commit, NULL))
            g_ptr_array_add(search->found, commit);
}

static Window near_in_title(const Search *search, gint64 time)
{
    return (Window){time - TITLE_REACH,
                    MIN(time + TITLE_REACH, window_end(&search->evidence->window)), FALSE};
}

/* Takes `keys`, which are those of something from `time`. */
static void add_mentioners(const Search *search, GPtrArray *keys, gint64 time,
                           gboolean only_undoing)
{
    EACH (const char, key, keys) {
        Window span = {WINDOW_NO_START, window_end(&search->evidence->window), FALSE};
        if (time && commit_key_is_title(key))
            span = near_in_title(search, time);
        add_commits(search, commits_mentioning(search->context->store, key, span.since, span.until),
                    only_undoing);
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

/* Adds what reverts or relands the commits found, and sorts them. Any commit that mentions a revert
 * may be a reland. */
static void finish_search(const Search *search)
{
    for (guint i = 0; i < search->found->len; i++) {
        const Commit *commit = search->found->pdata[i];
        add_mentioners(search, commit_keys(commit->pr, commit->sha, commit->intent.title_key),
                       commit->time, commit->intent.action != ACTION_REVERT);
    }
    list_sort(search->found, compare_commits);
}

static void load_related(const Context *context, Evidence *evidence, Pull *pull)
{
    const Commit *merge = pull->commit;
    Search search = {context, evidence, pull->related, merge};
    add_mentioners(&search,
                   commit_keys(pull->number, merge ? merge->sha : NULL, pull->intent.title_key),
                   merge ? merge->time : pull->first_report, FALSE);
    /* A reland may only repeat the title. */
    if (merge && pull->related->len)
        add_commits(&search,
                    commits_with_title(context->store, merge->title, merge->time,
                                       near_in_title(&search, merge->time).until),
                    FALSE);
    finish_search(&search);
}

static Pull *read_pull(const Context *context, Evidence *evidence, const char *repository,
                       int number)
{
    g_auto(PullRecords) records = pulls_get(context->store, repository, number);
    /* Only the project's own commits are stored. */
    g_autoptr(GPtrArray) numbered =
        repository ? g_ptr_array_new()
                   : load_commits(context, evidence, commits_with_number(context->store, number));
    /* Without a report, only a PR's commit gives its title, which tells a reland from its revert.
     */
    if (!records.first_report && !repository) {
        const Commit *first = numbered->len ? numbered->pdata[0] : NULL;
        if (first && (first->intent.action == ACTION_RELAND || first->position))
            records.title = g_strdup(first->title);
        records.url = commit_page(context->config->project.repository, number, NULL);
    }
    Person *author = numbered->len ? changes_author(context->store, numbered->pdata[0]) : NULL;
    if (author)
        g_ptr_array_add(records.reply_to, author);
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

/* A direct push stands in for a PR. */
static const Pull *load_push(const Context *context, Evidence *evidence, const Commit *commit)
{
    const char *repository = context->config->project.repository;
    Pull *pull = pull_new(0);
    pull->commit = commit;
    pull->title = g_strdup(commit->title);
    pull->url = commit_page(repository, 0, commit->sha);
    g_autoptr(Person) author = changes_author(context->store, commit);
    person_complete(pull->author, author);
    EACH (const char, file, commit->files)
        g_ptr_array_add(pull->files, g_strdup(file));
    pull->intent = intent_parse(commit->title, commit->message, repository);
    load_related(context, evidence, pull);
    pull->outcome = resolution_decide(pull);
    g_hash_table_add(evidence->pulls, pull);
    return pull;
}

const Pull *load_pull_of_commit(const Context *context, Evidence *evidence, int pr, const char *sha)
{
    const Pull *pull = pr ? evidence_pull(evidence, &(Report){.pr = pr}) : NULL;
    if (pr && !pull)
        pull = load_pull(context, evidence, NULL, pr);
    if (pull && pull->commit && strcmp(pull->commit->sha, sha) == 0)
        return pull;
    g_autoptr(GPtrArray) commits =
        load_commits(context, evidence, commits_starting_with(context->store, sha));
    return commits->len ? load_push(context, evidence, commits->pdata[0]) : NULL;
}

GPtrArray *load_commits_between(const Context *context, Evidence *evidence, gint64 since,
                                gint64 until)
{
    return load_commits(context, evidence, commits_between(context->store, since, until));
}

static void add_file_keys(GPtrArray *keys, const char *file, gint64 time)
{
    for (gint64 day = -1; file && day <= 1; day++)
        g_ptr_array_add(keys, commit_file_key(file, time + day * DAY));
}

GPtrArray *load_follow_up_keys(const Report *report)
{
    GPtrArray *keys = list_new(g_free);
    g_autofree char *build = commit_build_key(report->url);
    list_add_string_once(keys, build);
    EACH (const Cause, cause, report->causes) {
        add_file_keys(keys, cause->file, report->time);
        add_file_keys(keys, cause->test_file, report->time);
    }
    return keys;
}

void load_follow_ups(const Context *context, Evidence *evidence, const Report *report)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Search search = {context, evidence, found, NULL};
    add_mentioners(&search, load_follow_up_keys(report), report->time, FALSE);
    finish_search(&search);
    if (found->len)
        g_hash_table_insert(evidence->follow_ups, (gpointer)report, g_steal_pointer(&found));
}
