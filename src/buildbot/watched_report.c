#include "buildbot/watched_report.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/full_log.h"
#include "cause/diagnose.h"
#include "cause/ranking.h"
#include "store/changes.h"
#include "store/commits.h"
#include "store/mails.h"
#include "store/report_identity.h"
#include "store/reports.h"
#include "store/save.h"

/* After so many builds that show nothing new, only some of a run's logs are read. */
#define SETTLED_AFTER 3

/* The causes (Cause *) of a build, with their ids. `log` may be NULL. */
static GPtrArray *causes_of(const Context *context, const FailedBuild *build, GBytes *log)
{
    GPtrArray *causes = diagnose_log(log ? g_bytes_get_data(log, NULL) : "",
                                     log ? g_bytes_get_size(log) : 0, context->config->rules);
    Cause *first = causes->pdata[0];
    /* Buildbot and its scripts use this result for trouble of their own. */
    if (build->is_exception && first->scope == SCOPE_BUILD) {
        first->kind = KIND_INFRA;
        first->scope = SCOPE_ANYWHERE;
        text_replace(&first->summary, g_strdup("the build ended with an exception"));
        text_replace(&first->signature, g_strdup(first->summary));
    } else if (!log) {
        text_replace(&first->summary, g_strdup("Buildbot has given no log"));
    }
    cause_assign_ids(causes, build->builder, build->number);
    return causes;
}

static gboolean has_cause(const GPtrArray *causes, const char *id)
{
    EACH (const Cause, cause, causes)
        if (g_str_equal(cause->id, id))
            return TRUE;
    return FALSE;
}

/* Those of `causes` that can be compared, and that no report of `standing` (FailedBuild *) has. */
static GPtrArray *new_causes(Store *store, const GPtrArray *causes, const GPtrArray *standing)
{
    GPtrArray *fresh = g_ptr_array_new();
    EACH (Cause, cause, causes)
        if (cause->scope != SCOPE_BUILD)
            g_ptr_array_add(fresh, cause);
    EACH (const FailedBuild, earlier, standing) {
        g_autoptr(Report) report = reports_get(store, earlier->report);
        for (guint i = fresh->len; report && i-- > 0;)
            if (report_cause(report, ((const Cause *)fresh->pdata[i])->id))
                g_ptr_array_remove_index(fresh, i);
    }
    return fresh;
}

gboolean watched_report_diagnose(const Context *context, gint64 serial)
{
    Store *store = context->store;
    g_autoptr(FailedBuild) build = failed_builds_of_report(store, serial);
    if (!build)
        return FALSE;
    g_autofree char *url = NULL;
    g_autoptr(GBytes) log = reports_full_log(store, serial, &url);
    g_autoptr(GPtrArray) causes = causes_of(context, build, log);
    g_autoptr(KeptMail) mail = mails_best_of_report(store, serial);
    if (mail && (!log || !cause_list_shows_why(causes)))
        return FALSE;
    g_autoptr(GPtrArray) standing = failed_builds_standing(store, build);
    g_autoptr(GPtrArray) fresh = new_causes(store, causes, standing);
    reports_set_causes(store, serial, standing->len && fresh->len ? fresh : causes, url);
    return TRUE;
}

/* The only commit in the build that concerns its builder, or NULL. */
static BranchCommit *only_change(Store *store, const FailedBuild *build)
{
    g_autoptr(GPtrArray) projects = list_split(build->projects, ",");
    g_autoptr(BranchCommit) only = build->base ? changes_get(store, build->position) : NULL;
    for (gint64 position = build->position - 1; only && position > build->base; position--) {
        g_autoptr(BranchCommit) other = changes_get(store, position);
        if (!other || branch_commit_concerns(other, projects))
            return NULL;
    }
    return build->base < build->position ? g_steal_pointer(&only) : NULL;
}

/* A build of one PR is stored as the reporter would tell of it. */
static void add_report(const Context *context, FailedBuild *build)
{
    Store *store = context->store;
    g_autoptr(Report) report = report_new();
    report->master = api_master(context->config);
    report->builder = g_strdup(build->builder);
    report->number = build->number;
    report->url = g_strdup(build->url);
    report->worker = g_strdup(build->worker);
    report->step = g_strdup(build->step);
    report->time = build->time;
    g_autoptr(BranchCommit) change = only_change(store, build);
    g_autoptr(Commit) commit = change && change->pr ? commits_get(store, change->sha) : NULL;
    if (commit) {
        report->from_list = TRUE;
        report->project = list_join(change->projects, ",");
        report->pr = change->pr;
        report->pr_url = project_page(&context->config->project, change->pr, NULL);
        report->title = g_strdup(commit->title);
    }
    build->report = save_build(store, report);
    failed_builds_set_report(store, build, context->now);
}

void watched_report_add_unread(const Context *context, FailedBuild *build)
{
    add_report(context, build);
    watched_report_diagnose(context, build->report);
}

static gboolean fails_in_new_way(Store *store, const FailedBuild *build, const GPtrArray *causes,
                                 const GPtrArray *standing)
{
    gboolean shows_nothing = ((const Cause *)causes->pdata[0])->scope == SCOPE_BUILD;
    /* Where the causes cannot be compared, the failed step decides. */
    EACH (const FailedBuild, earlier, standing)
        if ((shows_nothing || (build->has_more_causes && earlier->has_more_causes)) &&
            (!build->step || g_strcmp0(build->step, earlier->step) == 0))
            return FALSE;
    g_autoptr(GPtrArray) fresh = new_causes(store, causes, standing);
    return shows_nothing || fresh->len;
}

static gboolean shows_other_fault(const FailedBuild *build, const GPtrArray *causes)
{
    const Cause *first = causes->pdata[0];
    return first->scope != SCOPE_BUILD && first->kind != KIND_INFRA && !build->has_more_causes;
}

/* A build that stopped before its tests may hide an earlier failure. */
static gboolean shows_all(const FailedBuild *build, const GPtrArray *causes)
{
    return shows_other_fault(build, causes) && ((const Cause *)causes->pdata[0])->test;
}

static void update_standing(const Context *context, const FailedBuild *build,
                            const GPtrArray *causes, const GPtrArray *standing)
{
    Store *store = context->store;
    EACH (const FailedBuild, earlier, standing) {
        g_autoptr(Report) report = reports_get(store, earlier->report);
        if (!report)
            continue;
        gboolean is_repeated = FALSE;
        EACH (const Cause, cause, report->causes) {
            if (has_cause(causes, cause->id)) {
                failed_builds_add_repeat(store, report->serial, cause->id, build);
                is_repeated = TRUE;
            }
        }
        /* A builder that fails in another way is not red because of this report. */
        if (is_repeated && report->recovery.state == RECOVERY_UNKNOWN)
            failed_builds_set_report(store, earlier, context->now);
        else if (!is_repeated && shows_other_fault(build, causes))
            polls_forget_red(store, report->serial);
        if (!is_repeated && shows_all(build, causes))
            failed_builds_set_gone(store, earlier, build);
    }
}

static void describe(FailedBuild *build, const FullLog *log, const GPtrArray *causes)
{
    text_replace(&build->step, g_strdup(log->step));
    build->has_more_causes = causes->len >= RANKING_MAX_CAUSES;
}

static void save_log(const Context *context, FailedBuild *build, const FullLog *log)
{
    Store *store = context->store;
    g_autoptr(GPtrArray) causes = causes_of(context, build, log->kept);
    g_autoptr(GPtrArray) standing = failed_builds_standing(store, build);
    describe(build, log, causes);
    g_autofree char *master = api_master(context->config);
    if (report_identity_find_build(store, master, build->builder, build->number, build->time) ||
        fails_in_new_way(store, build, causes, standing)) {
        add_report(context, build);
        if (log->kept)
            polls_put_log(store, build->report, log->url ? log->url : build->url, log->kept);
        watched_report_diagnose(context, build->report);
    } else if (standing->len) {
        failed_builds_add_follower(store, standing->pdata[standing->len - 1], build);
    }
    update_standing(context, build, causes, standing);
    if (shows_all(build, causes))
        failed_builds_set_base(store, build);
    failed_builds_set_read(store, build);
}

/* `last` was read in the place of all unread builds up to it. */
static void save_sample(const Context *context, FailedBuild *last, const FullLog *log)
{
    Store *store = context->store;
    g_autoptr(GPtrArray) causes = causes_of(context, last, log->kept);
    g_autoptr(GPtrArray) standing = failed_builds_standing(store, last);
    describe(last, log, causes);
    if (!log->kept || fails_in_new_way(store, last, causes, standing)) {
        failed_builds_require_to(store, last);
        return;
    }
    failed_builds_skip_to(store, last);
    save_log(context, last, log);
}

gint64 watched_report_settled_until(Store *store, const FailedBuild *build)
{
    if (build->must_read || build->report || build->tries)
        return 0;
    g_autoptr(GPtrArray) standing = failed_builds_standing(store, build);
    const FailedBuild *newest = standing->len ? standing->pdata[standing->len - 1] : NULL;
    return newest && newest->followers >= SETTLED_AFTER ? newest->followed_until : 0;
}

static gboolean fetch_log(Api *api, const FailedBuild *build, FullLog *log, GError **error)
{
    const gint64 *builder_id = g_hash_table_lookup(api->builder_ids, build->builder);
    return !builder_id || full_log_fetch(api, *builder_id, build->number, NULL, log, error);
}

/* Reads the log of `last` if there is one, and otherwise that of `build`. */
static gboolean read_one(const Poller *poller, FailedBuild *build, FailedBuild *last,
                         GError **server_error, GError **error)
{
    const Context *context = poller->context;
    g_auto(FullLog) log = {0};
    gboolean answered = fetch_log(poller->api, last ? last : build, &log, server_error);
    store_begin(context->store);
    if (answered && last)
        save_sample(context, last, &log);
    else if (answered)
        save_log(context, build, &log);
    else if (poll_failure_counts(poller))
        failed_builds_set_problem(context->store, build, poller->api->problem, context->now);
    return store_commit(context->store, error);
}

gboolean watched_report_read(const Poller *poller, FailedBuild *build, GError **server_error,
                             GError **error)
{
    Store *store = poller->context->store;
    g_autoptr(FailedBuild) last =
        watched_report_settled_until(store, build) ? failed_builds_last_unread(store, build) : NULL;
    if (last && !read_one(poller, build, last, server_error, error))
        return FALSE;
    g_autoptr(FailedBuild) left = *server_error ? NULL : failed_builds_get(store, build->id);
    return !left || read_one(poller, left, NULL, server_error, error);
}
