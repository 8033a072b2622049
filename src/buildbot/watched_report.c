#include "buildbot/watched_report.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/step_log.h"
#include "model/presence.h"
#include "store/changes.h"
#include "store/commits.h"
#include "store/mails.h"
#include "store/report_identity.h"
#include "store/reports.h"
#include "store/save.h"
#include "store/step_logs.h"

#define EXCEPTION_SUMMARY "the build ended with an exception"

/* Returns Cause *. */
static GPtrArray *causes_of(const Config *config, const Report *report, GBytes *log,
                            gboolean is_exception)
{
    GPtrArray *causes = step_log_causes(config, log, report->builder, report->number);
    Cause *first = causes->pdata[0];
    /* Buildbot and its scripts use this result for trouble of their own. */
    if (is_exception && first->kind == KIND_UNKNOWN && !first->test) {
        first->kind = KIND_INFRA;
        first->scope = SCOPE_ANYWHERE;
        text_replace(&first->summary, g_strdup(EXCEPTION_SUMMARY));
        text_replace(&first->signature, g_strdup(first->summary));
        cause_assign_ids(causes, report->builder, report->number);
    } else if (first->scope == SCOPE_BUILD && g_bytes_get_size(log) <= 1) {
        text_replace(&first->summary, g_strdup("Buildbot has given no log"));
    }
    return causes;
}

/* Removes those that `is_wanted` rejects, unless that is all. */
static void keep_wanted(GPtrArray *causes, gboolean (*is_wanted)(const Cause *, gconstpointer),
                        gconstpointer data)
{
    gboolean any = FALSE;
    EACH (const Cause, cause, causes)
        any |= is_wanted(cause, data);
    for (guint i = causes->len; any && i-- > 0;)
        if (!is_wanted(causes->pdata[i], data))
            g_ptr_array_remove_index(causes, i);
}

static gboolean is_like_listed(const Cause *cause, gconstpointer report)
{
    EACH (const Cause, listed, ((const Report *)report)->causes)
        if (g_str_equal(listed->id, cause->id) ||
            (cause->test ? !g_strcmp0(cause->test, listed->test)
                         : cause->file && !g_strcmp0(cause->file, listed->file)))
            return TRUE;
    return FALSE;
}

gboolean watched_report_diagnose(const Context *context, gint64 serial)
{
    g_autofree char *url = NULL;
    g_autoptr(GBytes) log = reports_full_log(context->store, serial, &url);
    g_autoptr(Report) report = log ? reports_get(context->store, serial) : NULL;
    if (!report)
        return FALSE;
    g_autoptr(GPtrArray) causes =
        causes_of(context->config, report, log,
                  g_str_equal(report_main_cause(report)->summary, EXCEPTION_SUMMARY));
    if (!cause_list_shows_why(causes) && mails_has_report(context->store, serial))
        return FALSE;
    /* The log also shows the failures of earlier reports. */
    keep_wanted(causes, is_like_listed, report);
    reports_set_causes(context->store, serial, causes, url);
    return TRUE;
}

/* The nearest earlier build in which the cause was present, with no absence since, and that has a
 * report; with `any`, also one that would have got a report if the cause had been new. Or NULL. */
static const Build *find_earlier(const WatchedBuild *watched, const Sought *sought, gboolean any)
{
    guint index = watched->index;
    gint64 since = watched->builder->watched_since;
    while (presence_next(watched->builds, &index, -1, sought) == PRESENCE_PRESENT) {
        const Build *earlier = watched->builds->pdata[index];
        if (earlier->report || (any && earlier->ended >= since))
            return earlier;
    }
    return NULL;
}

/* What is first present in a build. */
typedef struct {
    GPtrArray *ids;   /* char *, borrowed: of the causes that say why */
    GPtrArray *steps; /* const Step *: whose logs show them, or else something vague */
    gboolean has_vague;
} NewCauses;

static void new_causes_clear(NewCauses *news)
{
    g_ptr_array_unref(news->ids);
    g_ptr_array_unref(news->steps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NewCauses, new_causes_clear)

/* With `all`, what earlier builds showed counts too. */
static void find_news(const WatchedBuild *watched, gboolean all, NewCauses *news)
{
    const Build *build = watched->builds->pdata[watched->index];
    EACH (Step, step, build->steps) {
        for (guint i = 0; step->log && i < step->log->symptoms->len; i++) {
            const Symptom *symptom = step->log->symptoms->pdata[i];
            Sought sought = presence_of_symptom(step, symptom);
            if (!all && find_earlier(watched, &sought, TRUE))
                continue;
            if (!symptom->is_vague)
                g_ptr_array_add(news->ids, symptom->id);
            news->has_vague |= symptom->is_vague;
            if (!g_ptr_array_find(news->steps, step, NULL))
                g_ptr_array_add(news->steps, step);
        }
    }
    /* A step that shows nothing must not outrank one that shows why. */
    for (guint i = news->steps->len; news->ids->len && i-- > 0;)
        if (!build_log_shows_why(((const Step *)news->steps->pdata[i])->log))
            g_ptr_array_remove_index(news->steps, i);
}

static gboolean is_news(const Cause *cause, gconstpointer news)
{
    return list_has_string(((const NewCauses *)news)->ids, cause->id) ||
           (((const NewCauses *)news)->has_vague && cause->kind == KIND_UNKNOWN &&
            (cause->scope == SCOPE_BUILD || !cause->test));
}

static gboolean lists_exactly(const Report *report, const GPtrArray *ids)
{
    EACH (const Cause, cause, report->causes)
        if (cause->kind != KIND_UNKNOWN && !list_has_string(ids, cause->id))
            return FALSE;
    EACH (const char, id, ids)
        if (!report_cause(report, id))
            return FALSE;
    return TRUE;
}

static void set_causes(const WatchedBuild *watched, const Build *build, const Report *report,
                       const NewCauses *news)
{
    const Context *context = watched->poller->context;
    GByteArray *text = g_byte_array_new();
    gboolean is_cut = FALSE;
    EACH (const Step, step, news->steps) {
        g_autoptr(GBytes) kept = step_logs_text(context->store, step->log->key, NULL);
        if (kept)
            g_byte_array_append(text, g_bytes_get_data(kept, NULL), g_bytes_get_size(kept));
        is_cut |= step->log->is_cut;
    }
    g_autoptr(GBytes) log = g_byte_array_free_to_bytes(text);
    g_autoptr(GPtrArray) causes =
        causes_of(context->config, report, log, build->result == RESULT_EXCEPTION);
    keep_wanted(causes, is_news, news);
    const Step *shown = news->steps->len ? news->steps->pdata[0] : NULL;
    EACH (const Step, step, news->steps)
        if (g_strcmp0(step->name, ((const Cause *)causes->pdata[0])->step) == 0)
            shown = step;
    g_autofree char *page =
        api_build_page(watched->poller->api, watched->builder->id, build->number);
    g_autofree char *url = shown ? g_strconcat(page, shown->log_page, NULL) : NULL;
    gboolean is_new_log = shown && reports_put_full_log(context->store, report->serial, url, log,
                                                        is_cut, *shown->name ? shown->name : NULL);

    gboolean is_same = causes->len == report->causes->len && !is_new_log;
    EACH (const Cause, cause, causes)
        is_same = is_same && report_cause(report, cause->id);
    if (!is_same &&
        (cause_list_shows_why(causes) || !mails_has_report(context->store, report->serial)))
        reports_set_causes(context->store, report->serial, causes, url);
}

static Report *add_report(const WatchedBuild *watched, const Build *build)
{
    Report *report = report_new();
    report->master = g_strdup(watched->poller->api->master);
    report->builder = g_strdup(watched->builder->name);
    report->number = build->number;
    report->url = api_build_page(watched->poller->api, watched->builder->id, build->number);
    report->worker = g_strdup(build->worker);
    report->time = build->ended;
    save_build(watched->poller->context->store, report);
    return report;
}

/* Returns whether it was merged. */
static gboolean merge_into_earlier(const WatchedBuild *watched, Build *build)
{
    Store *store = watched->poller->context->store;
    const Build *earlier = NULL;
    EACH (const Step, step, build->steps) {
        if (step->log && !earlier) {
            Sought sought = presence_of_symptom(step, step->log->symptoms->pdata[0]);
            earlier = find_earlier(watched, &sought, FALSE);
        }
    }
    if (!earlier || earlier->report->serial == build->report->serial ||
        mails_has_report(store, build->report->serial))
        return FALSE;
    report_identity_merge(store, earlier->report->serial, build->report->serial);
    g_clear_pointer(&build->report, report_free);
    return TRUE;
}

/* Trouble with its logs must not keep the first failure after a pass out of an edition. */
static gboolean turns_red_unread(const WatchedBuild *watched, const Build *build)
{
    if (!build->tries || build->steps_state)
        return FALSE;
    for (guint i = watched->index; i-- > 0;) {
        const Build *earlier = watched->builds->pdata[i];
        if (build_counts(earlier))
            return build_is_pass(earlier->result);
    }
    return TRUE;
}

void watched_report_update(const WatchedBuild *watched, gboolean may_report)
{
    Store *store = watched->poller->context->store;
    Build *build = watched->builds->pdata[watched->index];
    g_auto(NewCauses) news = {g_ptr_array_new(), g_ptr_array_new(), FALSE};
    find_news(watched, FALSE, &news);
    if (build->report && build->steps_state && !news.steps->len) {
        if (merge_into_earlier(watched, build))
            return;
        find_news(watched, TRUE, &news);
    }
    gboolean is_new =
        !build->report && may_report && (news.steps->len || turns_red_unread(watched, build));
    if (is_new)
        build->report = add_report(watched, build);
    if (!build->report)
        return;
    gint64 serial = build->report->serial;
    gboolean has_changed = is_new || (news.steps->len && (!reports_has_full_log(store, serial) ||
                                                          !lists_exactly(build->report, news.ids)));
    if (has_changed)
        set_causes(watched, build, build->report, &news);
    if (watched->builder->watched_since && build->is_placed && build->position &&
        !build->report->position) {
        reports_set_position(store, serial, build->position, watched->builder->projects);
        report_identity_set_time(store, serial, build->ended);
        has_changed = TRUE;
    }
    if (has_changed) {
        report_free(build->report);
        build->report = reports_get(store, serial);
    }
}

/* The only commit in the report's build that can have caused any of its failures, or NULL. */
static BranchCommit *only_change(Store *store, const Report *report)
{
    gint64 base = report->position;
    EACH (const Cause, cause, report->causes)
        base = MIN(base, report_episode(report, cause->id)->base);
    if (!base || base == report->position)
        return NULL;
    for (gint64 position = report->position - 1; position > base; position--) {
        g_autoptr(BranchCommit) other = changes_get(store, position);
        if (!other || report_is_concerned_by(report, other))
            return NULL;
    }
    return changes_get(store, report->position);
}

void watched_report_name_pull(const Context *context, gint64 serial)
{
    Store *store = context->store;
    g_autoptr(Report) report = reports_get(store, serial);
    g_autoptr(BranchCommit) change = report ? only_change(store, report) : NULL;
    g_autoptr(Commit) commit = change && change->pr ? commits_get(store, change->sha) : NULL;
    if (!commit)
        return;
    report->from_list = TRUE;
    report->pr = change->pr;
    text_replace(&report->project, list_join(change->projects, ","));
    text_replace(&report->pr_url, project_page(&context->config->project, change->pr, NULL));
    text_replace(&report->title, g_strdup(commit->title));
    save_build(store, report);
}
