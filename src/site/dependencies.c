#include "site/dependencies.h"

#include "base/list.h"
#include "store/site_changes.h"
#include "view/load_pull.h"
#include "view/outline.h"
#include "view/phrase.h"

#include <string.h>
#include <zlib.h>

/* A cause whose history spans more weeks than this is taken to depend on all of them. */
#define HISTORY_WEEKS_MAX 52

/* Two keys that share a hash only cost needless work. */
static void add_key(GArray *keys, const char *start, const char *end)
{
    guint32 hash = crc32_z(0, (const Bytef *)start, strlen(start));
    hash = crc32_z(hash, (const Bytef *)end, strlen(end));
    g_array_append_val(keys, hash);
}

static void add_numbered_key(GArray *keys, const char *start, gint64 number)
{
    char digits[sizeof "-9223372036854775808"];
    g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, number);
    add_key(keys, start, digits);
}

/* Takes `texts`. */
static void add_keys(GArray *keys, GPtrArray *texts)
{
    EACH (const char, text, texts)
        add_key(keys, text, "");
    g_ptr_array_unref(texts);
}

void dependencies_add_report(Dependencies *dependencies, gint64 serial)
{
    add_numbered_key(dependencies->keys, SITE_KEY_REPORT, serial);
}

void dependencies_add_reports_on(Dependencies *dependencies, int pr)
{
    add_numbered_key(dependencies->keys, SITE_KEY_REPORT_ON_PR, pr);
}

void dependencies_add_person(Dependencies *dependencies, const Person *person)
{
    const char *const parts[] = {person->name, person->address};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *lower = g_ascii_strdown(parts[i] ? parts[i] : "", -1);
        add_key(dependencies->keys, SITE_KEY_PERSON, lower);
    }
}

void dependencies_add_cause(Dependencies *dependencies, const char *id)
{
    add_key(dependencies->keys, SITE_KEY_CAUSE, id);
}

/* `moment` is the last at which something is as it was. */
static void end_after(Dependencies *dependencies, gint64 moment)
{
    if (moment >= dependencies->from)
        dependencies->until = MIN(dependencies->until, moment + 1);
}

static void add_report(Dependencies *dependencies, const Report *report)
{
    dependencies_add_report(dependencies, report->serial);
    add_keys(dependencies->keys, load_follow_up_keys(report));
    EACH (const Person, person, report->blamed)
        dependencies_add_person(dependencies, person);
    if (report->recovery.state == RECOVERY_RED)
        end_after(dependencies, report->recovery.time + PHRASE_RED_CURRENT);
}

static void add_pull(Dependencies *dependencies, const Pull *pull)
{
    add_keys(dependencies->keys, commit_keys(pull->number, NULL, pull->intent.title_key));
    if (pull->number)
        dependencies_add_reports_on(dependencies, pull->number);
    if (!pull->commit || !pull->commit->position)
        return;
    /* Buildbot gave the commit's author, whose login was then looked up. */
    dependencies_add_person(dependencies, pull->author);
    EACH (const Person, person, pull->contributors)
        dependencies_add_person(dependencies, person);
}

static void add_branch_commit(Dependencies *dependencies, const BranchCommit *commit)
{
    add_keys(dependencies->keys, commit_keys(commit->pr, commit->sha, NULL));
}

static void add_commit(Dependencies *dependencies, const Commit *commit)
{
    add_keys(dependencies->keys, commit_keys(commit->pr, commit->sha, commit->intent.title_key));
    add_key(dependencies->keys, SITE_KEY_TITLE, commit->title);
    if (commit_is_undoing(commit))
        add_keys(dependencies->keys, commit_mentioned_keys(commit));
}

static void add_history(Dependencies *dependencies, const CauseHistory *history)
{
    /* The report before the history tells whether an incident may be older. */
    gint64 first = (history->since - EVIDENCE_REACH) / WEEK, last = history->until / WEEK;
    g_autofree char *key = g_strconcat(SITE_KEY_CAUSE, history->id, NULL);
    if (last - first > HISTORY_WEEKS_MAX)
        add_key(dependencies->keys, key, "");
    else
        for (gint64 week = first; week <= last; week++)
            add_numbered_key(dependencies->keys, key, week);
}

static void add_incident(Dependencies *dependencies, const Incident *incident)
{
    if (incident->state == STATE_OPEN && !incident->health.red)
        end_after(dependencies, incident->last + INCIDENT_STALE_AFTER);
    if (incident->closed_by && incident->health.red)
        end_after(dependencies, incident->closed_by->time + OUTLINE_RED_AFTER_CLOSING);
}

static gint64 last_recovery(const Sighting *sighting)
{
    gint64 last = 0;
    EACH (const Report, report, sighting->reports)
        if (report->recovery.state == RECOVERY_GREEN)
            last = MAX(last, report->recovery.time);
    return last;
}

/* A change is scored against the commits before it, and any commit before a builder's recovery may
 * have been the fix. */
static gint64 last_commit_needed(const Analysis *analysis)
{
    const Evidence *evidence = analysis->evidence;
    gint64 last = 0;
    EACH (const Sighting, sighting, analysis->sightings)
        if (g_hash_table_contains(evidence->relations, sighting->cause) ||
            g_hash_table_contains(evidence->rankings, sighting->cause))
            last = MAX(last, MAX(sighting->first,
                                 sighting->pull->commit ? sighting->pull->commit->time : 0));
    EACH (const Failure, failure, analysis->failures) {
        last = MAX(last, last_recovery(failure->sighting));
        last = MAX(last, last_recovery(failure_incident(failure)->lead));
    }
    return last + 1;
}

#define EACH_VALUE(table, add)                                                                     \
    for (g_hash_table_iter_init(&at, table); g_hash_table_iter_next(&at, NULL, &value);)           \
    add(dependencies, value)

Dependencies *dependencies_new(const Analysis *analysis)
{
    const Evidence *evidence = analysis->evidence;
    Dependencies *dependencies = g_new(Dependencies, 1);
    *dependencies = (Dependencies){evidence->as_of, WINDOW_NO_END, 0,
                                   g_array_new(FALSE, FALSE, sizeof(guint32))};
    GHashTableIter at;
    gpointer value;
    EACH_VALUE(evidence->by_serial, add_report);
    EACH_VALUE(evidence->pulls, add_pull);
    EACH_VALUE(evidence->commits, add_commit);
    EACH_VALUE(evidence->branch, add_branch_commit);
    EACH_VALUE(evidence->histories, add_history);
    EACH (const Report, report, evidence->reports)
        EACH (const Cause, cause, report->causes)
            add_incident(dependencies, analysis_sighting(analysis, cause)->incident);
    dependencies->commits_until = last_commit_needed(analysis);
    return dependencies;
}

void dependencies_free(Dependencies *dependencies)
{
    g_array_unref(dependencies->keys);
    g_free(dependencies);
}

static int compare_keys(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

void dependencies_sort(Dependencies *dependencies)
{
    g_array_sort(dependencies->keys, compare_keys);
    guint32 *keys = (guint32 *)(void *)dependencies->keys->data;
    guint distinct = 0;
    for (guint i = 0; i < dependencies->keys->len; i++)
        if (distinct == 0 || keys[i] != keys[distinct - 1])
            keys[distinct++] = keys[i];
    g_array_set_size(dependencies->keys, distinct);
}

static void add_change(const char *key, gint64 time, gpointer data)
{
    News *news = data;
    if (g_str_equal(key, SITE_KEY_ANY_REPORT)) {
        g_array_append_val(news->report_times, time);
    } else if (g_str_equal(key, SITE_KEY_NO_PR)) {
        g_array_append_val(news->no_pull_times, time);
    } else if (g_str_equal(key, SITE_KEY_ANY_COMMIT)) {
        news->first_commit = MIN(news->first_commit, time);
    } else if (g_str_has_prefix(key, SITE_KEY_BUILDER)) {
        g_ptr_array_add(news->builders, g_strdup(key + strlen(SITE_KEY_BUILDER)));
    } else {
        add_key(news->keys, key, "");
        if (g_str_has_prefix(key, SITE_KEY_CAUSE))
            add_numbered_key(news->keys, key, time / WEEK);
    }
}

News dependencies_read_news(Store *store)
{
    News news = {.keys = g_array_new(FALSE, FALSE, sizeof(guint32)),
                 .first_commit = WINDOW_NO_END,
                 .builders = list_new(g_free),
                 .report_times = g_array_new(FALSE, FALSE, sizeof(gint64)),
                 .no_pull_times = g_array_new(FALSE, FALSE, sizeof(gint64))};
    news.position = site_changes_read(store, add_change, &news);
    return news;
}

void dependencies_clear_news(News *news)
{
    g_array_unref(news->keys);
    g_ptr_array_unref(news->builders);
    g_array_unref(news->report_times);
    g_array_unref(news->no_pull_times);
}
