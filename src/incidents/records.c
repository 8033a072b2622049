#include "incidents/records.h"

#include "base/list.h"
#include "mail/intent.h"
#include "model/incident.h"
#include "store/changes.h"
#include "store/commits.h"
#include "store/notes.h"
#include "store/reports.h"

#define RELATED_MAX 200
#define MANY_RECORDS 5000
/* Titles are used again, so a title alone links only changes that are this close. */
#define TITLE_REACH (90 * DAY)

Records *records_new(const Context *context)
{
    Records *records = g_new(Records, 1);
    *records = (Records){
        context,
        context->store,
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)report_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)commit_free),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)branch_commit_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)pull_free),
    };
    return records;
}

void records_free(Records *records)
{
    g_hash_table_unref(records->pulls);
    g_hash_table_unref(records->reports);
    g_hash_table_unref(records->commits);
    g_hash_table_unref(records->branch);
    g_free(records);
}

gboolean records_are_many(const Records *records)
{
    return g_hash_table_size(records->reports) + g_hash_table_size(records->commits) +
               g_hash_table_size(records->pulls) >
           MANY_RECORDS;
}

static BranchCommit *read_change(Records *records, gint64 position)
{
    gpointer key = GSIZE_TO_POINTER((gsize)position);
    BranchCommit *commit = g_hash_table_lookup(records->branch, key);
    if (!commit && (commit = changes_get(records->store, position)))
        g_hash_table_insert(records->branch, key, commit);
    return commit;
}

static void read_range(Records *records, const Report *report, Episode *episode)
{
    for (gint64 position = episode->base + 1; position <= report->position; position++) {
        BranchCommit *commit = read_change(records, position);
        if (!commit) { /* retention has deleted part of the range, so it proves nothing */
            g_ptr_array_set_size(episode->commits, 0);
            episode->base = 0;
            return;
        }
        episode->since = episode->since ? episode->since : commit->time;
        if (position == report->position || report_is_concerned_by(report, commit))
            g_ptr_array_add(episode->commits, commit);
    }
}

static void read_ranges(Records *records, Report *report)
{
    EACH (Episode, episode, report->episodes)
        if (report->position && report_has_range(report, episode->cause))
            read_range(records, report, episode);
}

GPtrArray *records_reports(Records *records, GArray *serials)
{
    GPtrArray *reports = g_ptr_array_sized_new(serials->len);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < serials->len; i++) {
        gint64 serial = g_array_index(serials, gint64, i);
        Report *report = g_hash_table_lookup(records->reports, GSIZE_TO_POINTER(serial));
        if (!report && (report = reports_get(records->store, serial))) {
            report->build_key = commit_build_key(report->url);
            read_ranges(records, report);
            notes_read_of_report(records->store, serial, report->notes);
            g_hash_table_insert(records->reports, GSIZE_TO_POINTER(serial), report);
        }
        if (report && g_hash_table_add(seen, report))
            g_ptr_array_add(reports, report);
    }
    g_array_unref(serials);
    list_sort(reports, report_compare);
    return reports;
}

static gboolean reverts_stored_commit(Store *store, const Intent *intent)
{
    EACH (const char, target, intent->body_targets)
        if (intent->action == ACTION_REVERT && commit_target_is_sha(target) &&
            commits_has_prefix(store, target))
            return TRUE;
    return FALSE;
}

GPtrArray *records_commits(Records *records, GPtrArray *shas)
{
    Store *store = records->store;
    GPtrArray *commits = g_ptr_array_new();
    for (guint i = 0; i < MIN(shas->len, RELATED_MAX); i++) {
        Commit *commit = g_hash_table_lookup(records->commits, shas->pdata[i]);
        if (!commit && (commit = commits_get(store, shas->pdata[i]))) {
            commit->intent = intent_parse(commit->title, commit->message,
                                          records->context->config->project.repository);
            commit->reverts_stored_commit = reverts_stored_commit(store, &commit->intent);
            commit->position = changes_position(store, commit->sha);
            g_hash_table_insert(records->commits, commit->sha, commit);
        }
        if (commit)
            g_ptr_array_add(commits, commit);
    }
    g_ptr_array_unref(shas);
    return commits;
}

/* Takes `shas`. */
static void add_commits(const CommitSearch *search, GPtrArray *shas, gboolean only_undoing)
{
    g_autoptr(GPtrArray) commits = records_commits(search->records, shas);
    EACH (Commit, commit, commits)
        if (search->found->len < RELATED_MAX && commit != search->merge &&
            (!only_undoing || commit_is_undoing(commit)) &&
            !g_ptr_array_find(search->found, commit, NULL))
            g_ptr_array_add(search->found, commit);
}

static void add_mentioners(const CommitSearch *search, GPtrArray *keys, gint64 time,
                           gboolean only_undoing)
{
    Store *store = search->records->store;
    EACH (const char, key, keys) {
        gboolean is_near = time && commit_key_is_title(key);
        dirty_depend(store, search->dependent, key, NULL);
        add_commits(search,
                    commits_mentioning(store, key, is_near ? time - TITLE_REACH : WINDOW_NO_START,
                                       is_near ? time + TITLE_REACH : WINDOW_NO_END),
                    only_undoing);
    }
    g_ptr_array_unref(keys);
}

void records_add_mentioners(const CommitSearch *search, GPtrArray *keys, gint64 time)
{
    add_mentioners(search, keys, time, FALSE);
}

void records_add_namesakes(const CommitSearch *search)
{
    Store *store = search->records->store;
    const Commit *merge = search->merge;
    dirty_depend(store, search->dependent, KEY_TITLE, merge->title);
    add_commits(search,
                commits_with_title(store, merge->title, merge->time, merge->time + TITLE_REACH),
                FALSE);
}

static int compare_commits(gconstpointer a, gconstpointer b)
{
    const Commit *first = a, *second = b;
    int order = COMPARE(first->time, second->time);
    order = order ? order : COMPARE(first->intent.action, second->intent.action);
    return order ? order : strcmp(first->sha, second->sha);
}

/* Any commit that mentions a revert may be a reland. */
void records_finish_search(const CommitSearch *search)
{
    for (guint i = 0; i < search->found->len; i++) {
        const Commit *commit = search->found->pdata[i];
        gboolean is_revert = commit->intent.action == ACTION_REVERT;
        add_mentioners(search, commit_keys(commit->pr, commit->sha, commit->intent.title_key),
                       commit->time, !is_revert);
        /* What a revert acts on depends on whether the commits that it names are stored. */
        g_autoptr(GPtrArray) named = is_revert ? commit_mentioned_keys(commit) : g_ptr_array_new();
        EACH (const char, key, named)
            dirty_depend(search->records->store, search->dependent, key, NULL);
    }
    list_sort(search->found, compare_commits);
}
