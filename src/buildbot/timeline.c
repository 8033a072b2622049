#include "buildbot/timeline.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/watched_report.h"
#include "model/presence.h"
#include "store/builders.h"
#include "store/builds.h"
#include "store/changes.h"
#include "store/episodes.h"
#include "store/report_identity.h"
#include "store/reports.h"
#include "store/revisions.h"

#include <string.h>

/* How long a build that has ended waits for an earlier one, which decides whether it is news. */
#define OVERTAKEN_WAIT (2 * HOUR)
#define RECENT_GREEN (3 * HOUR)
#define SHA_DIGITS 40

typedef struct {
    const Poller *poller;
    Store *store;
    BuilderState *builder;
    GPtrArray *builds; /* Build *: from a pass, or else the builder's first, to its last */
    Need *needs;       /* one for each build */
    gboolean is_red;   /* some report's cause is still present */
} Timeline;

static Build *build_at(const Timeline *timeline, guint index)
{
    return timeline->builds->pdata[index];
}

static void need(Timeline *timeline, guint index, Need why)
{
    const Build *build = build_at(timeline, index);
    if (!build->tries || build->ended >= timeline->poller->context->now - POLL_RECENT)
        timeline->needs[index] = MIN(timeline->needs[index] ? timeline->needs[index] : why, why);
}

/* Where there are no changes to go by, a build is placed by its number. */
static void place_builds(const Timeline *timeline)
{
    gint64 by_number_until =
        timeline->builder->watched_since ? changes_first_time(timeline->store) : G_MAXINT64;
    gint64 highest = 0;
    EACH (Build, build, timeline->builds) {
        if (!build->ended || build->kind != BUILD_OF_BRANCH)
            continue;
        if (build->position && build->position < highest) {
            build->kind = BUILD_VOID;
            builds_update(timeline->store, timeline->builder->key, build);
        } else {
            highest = MAX(highest, build->position);
            build->is_placed = build->position || build->started < by_number_until;
        }
    }
}

static void find_reports(const Timeline *timeline)
{
    const BuilderState *builder = timeline->builder;
    EACH (Build, build, timeline->builds) {
        gint64 serial =
            build_is_pass(build->result)
                ? 0
                : report_identity_find_build(timeline->store, timeline->poller->api->master,
                                             builder->name, build->number, build->started);
        g_autoptr(Report) report = serial ? reports_get(timeline->store, serial) : NULL;
        if (report && !report->branch && poll_leads_to(report->url, builder->name, builder->id))
            build->report = g_steal_pointer(&report);
    }
}

/* The index of the first build that is still running, unless a later one ended long ago. */
static guint first_awaited(const Timeline *timeline)
{
    guint first = timeline->builds->len;
    for (guint i = first; i-- > 0;) {
        const Build *build = build_at(timeline, i);
        if (build->ended && build->ended <= timeline->poller->context->now - OVERTAKEN_WAIT)
            break;
        if (!build->ended && build->kind == BUILD_OF_BRANCH)
            first = i;
    }
    return first;
}

/* The index of the last build that counts, or -1. */
static int last_counted(const Timeline *timeline)
{
    int index = (int)timeline->builds->len - 1;
    while (index >= 0 && !build_counts(build_at(timeline, index)))
        index--;
    return index;
}

static gboolean is_watched(const Timeline *timeline, const Build *build, gboolean is_last)
{
    gint64 since = timeline->builder->watched_since;
    return since && build->position && build->is_placed && (is_last || build->ended >= since);
}

/* Returns the start of a failed build that has to wait for an earlier one, or 0. */
static gint64 update_reports(const Timeline *timeline)
{
    guint awaited = first_awaited(timeline);
    int last = last_counted(timeline);
    gint64 waiting = 0;
    for (guint i = 0; i < timeline->builds->len; i++) {
        const Build *build = build_at(timeline, i);
        if (!build_is_failure(build->result))
            continue;
        gboolean may_report = is_watched(timeline, build, (int)i == last);
        if (may_report && i > awaited && !waiting)
            waiting = build->started;
        watched_report_update(
            &(WatchedBuild){timeline->poller, timeline->builder, timeline->builds, i},
            may_report && i < awaited);
    }
    return waiting;
}

/* The step whose checkout is in both lists, at different commits; or NULL. */
static char *changed_checkout(const char *before, const char *after)
{
    g_autoptr(GPtrArray) old = list_split(before, "\n"), new = list_split(after, "\n");
    EACH (const char, was, old)
        EACH (const char, is, new)
            if (strlen(is) > SHA_DIGITS && strlen(was) > SHA_DIGITS &&
                g_str_equal(was + SHA_DIGITS, is + SHA_DIGITS) && !g_str_equal(was, is))
                return g_strdup(is + SHA_DIGITS + 1);
    return NULL;
}

static void find_start(Timeline *timeline, guint index, const Sought *sought, Episode *episode)
{
    const Build *own = build_at(timeline, index);
    guint own_index = index;
    Presence presence = PRESENCE_PRESENT;
    while (presence == PRESENCE_PRESENT)
        presence = presence_next(timeline->builds, &index, -1, sought);
    const Build *base = build_at(timeline, index);
    if (presence == PRESENCE_UNKNOWN)
        return;
    gboolean lacks_own = own->steps_state && !own->checkouts;
    gboolean lacks_base = own->checkouts && *own->checkouts && !base->checkouts;
    if (lacks_own)
        need(timeline, own_index, NEED_BOUND);
    if (presence == PRESENCE_UNCHECKED || lacks_base)
        need(timeline, index, NEED_BOUND);
    if (presence == PRESENCE_UNCHECKED || (lacks_own && !own->tries) ||
        (lacks_base && !base->tries))
        return;
    episode->base = base->position;
    episode->other_checkout = changed_checkout(base->checkouts, own->checkouts);
}

static char *page_of(const Timeline *timeline, const Build *build)
{
    return api_build_page(timeline->poller->api, timeline->builder->id, build->number);
}

static void find_end(Timeline *timeline, guint index, const Sought *sought, Episode *episode)
{
    const Build *own = build_at(timeline, index), *newest = own;
    guint at = index;
    Presence presence;
    while ((presence = presence_next(timeline->builds, &at, 1, sought)) == PRESENCE_PRESENT) {
        if (presence_is_shown(build_at(timeline, at), sought->symptom.id)) {
            episode->repeats++;
            episode->last_position = build_at(timeline, at)->position;
        }
    }
    gboolean has_running = FALSE;
    episode->listed_until = own->number;
    for (guint i = index + 1; i < (presence ? at : timeline->builds->len); i++) {
        const Build *build = build_at(timeline, i);
        has_running |= !build->ended && build->kind == BUILD_OF_BRANCH;
        newest = build->is_placed && build_is_failure(build->result) ? build : newest;
        if (build->ended && build->number == episode->listed_until + 1)
            episode->listed_until++;
    }
    gint64 looked = timeline->builder->looked;
    if (presence == PRESENCE_UNCHECKED) {
        need(timeline, at, NEED_BOUND);
    } else if (presence == PRESENCE_ABSENT) {
        const Build *green = build_at(timeline, at);
        episode->recovery = (Recovery){RECOVERY_GREEN, page_of(timeline, green), green->ended,
                                       newest == own && !has_running};
        episode->green_position = green->position;
        episode->listed_until = has_running ? episode->listed_until : EPISODE_IS_FINAL;
    } else if (looked && looked >= own->ended) {
        episode->recovery = (Recovery){RECOVERY_RED, page_of(timeline, newest), looked, FALSE};
        timeline->is_red = TRUE;
    }
}

/* Returns whether it has changed. */
static gboolean update_episode(Timeline *timeline, guint index, const Cause *cause)
{
    const Build *own = build_at(timeline, index);
    const Episode *known = report_episode(own->report, cause->id);
    /* The builds around one that was never read may have been forgotten. */
    if (!own->steps_state && known->listed_until == EPISODE_IS_FINAL)
        return FALSE;
    Sought sought = presence_of_cause(own, cause);
    g_autoptr(Episode) episode = report_episode_new(cause->id);
    find_end(timeline, index, &sought, episode);
    if (own->report->position) {
        find_start(timeline, index, &sought, episode);
        episode->base = MAX(episode->base, known->base);
    } else {
        episode->repeats = 0;
        episode->last_position = episode->green_position = 0;
    }
    if (!own->steps_state) {
        episode->repeats = MAX(episode->repeats, known->repeats);
        episode->last_position = MAX(episode->last_position, known->last_position);
    }
    return episodes_put(timeline->store, own->report->serial, episode);
}

static void update_episodes(Timeline *timeline)
{
    for (guint i = 0; i < timeline->builds->len; i++) {
        const Build *build = build_at(timeline, i);
        if (!build->report)
            continue;
        gboolean has_changed = FALSE;
        EACH (const Cause, cause, build->report->causes)
            has_changed |= update_episode(timeline, i, cause);
        if (has_changed && report_is_batch(build->report))
            watched_report_name_pull(timeline->poller->context, build->report->serial);
        if (!build->steps_state && build->ended && !cause_list_shows_why(build->report->causes) &&
            build->report->time >= timeline->poller->context->now - POLL_RECENT)
            need(timeline, i, NEED_BOUND);
    }
}

static Need need_of_last_pass(const BuilderState *builder, const Build *build)
{
    return builder->last_doubt || builder->green_time <= build->ended - RECENT_GREEN
               ? NEED_GREEN_NOW
               : NEED_STILL_GREEN;
}

static void need_unread(Timeline *timeline)
{
    int last = last_counted(timeline);
    int run = last + 1; /* the index after the last pass */
    while (run > 0 && !(build_counts(build_at(timeline, run - 1)) &&
                        build_is_pass(build_at(timeline, run - 1)->result)))
        run--;
    gboolean is_first_of_run = TRUE;
    for (int i = 0; i <= last; i++) {
        const Build *build = build_at(timeline, i);
        gboolean has_failed = build_is_failure(build->result);
        if (!is_watched(timeline, build, i == last)) {
            /* The newest failure tells whether a mailed report's cause is still there. */
            if (i == last && has_failed && timeline->is_red && !build->report &&
                !build->steps_state)
                need(timeline, i, NEED_RED_NOW);
            continue;
        }
        Need why = i == last
                       ? (has_failed ? NEED_RED_NOW : need_of_last_pass(timeline->builder, build))
                   : !has_failed     ? NEED_NONE
                   : i < run         ? NEED_PAST
                   : is_first_of_run ? NEED_BOUND
                                     : NEED_RED_RUN;
        is_first_of_run &= !has_failed || i < run;
        if (why && !build->steps_state)
            need(timeline, i, why);
    }
}

static void save_needs(const Timeline *timeline)
{
    for (guint i = 0; i < timeline->builds->len; i++) {
        Build *build = build_at(timeline, i);
        /* A report from before the timeline may need its first build. */
        if (build->need == timeline->needs[i] || (i == 0 && build->need == NEED_BOUND))
            continue;
        build->need = timeline->needs[i];
        builds_update(timeline->store, timeline->builder->key, build);
    }
}

static void update_standing(const Timeline *timeline)
{
    BuilderState *state = timeline->builder;
    gboolean is_green = !state->red_since && !state->last_doubt;
    EACH (const Build, build, timeline->builds) {
        if (!build->ended || build->kind == BUILD_VOID || build->steps_state == STEPS_BUILT_NOTHING)
            continue;
        state->ended = build->ended;
        state->position = build->position ? build->position : state->position;
        gboolean has_failed = build_is_failure(build->result);
        gboolean really_passed = !has_failed && build->is_placed && build->steps_state;
        if (really_passed && build->revision) {
            text_replace(&state->green_revision, g_strdup(build->revision));
            state->green_time = build->ended;
        }
        state->red_since = !has_failed        ? 0
                           : state->red_since ? MIN(state->red_since, build->ended)
                                              : build->ended;
        is_green = really_passed || (is_green && !has_failed);
        state->last_doubt = has_failed || is_green ? DOUBT_NONE
                            : build->is_placed     ? DOUBT_UNREAD
                                                   : DOUBT_UNPLACED;
    }
}

void timeline_follow(const Poller *poller, const char *name)
{
    Store *store = poller->context->store;
    g_autoptr(BuilderState) builder = builders_find(store, name);
    if (!builder || !builder->changed_since || builder->id < 0)
        return;
    g_autoptr(GPtrArray) builds =
        builds_since_pass(store, builder->key, builder->changed_since, !builder->watched_since);
    g_autofree Need *needs = g_new0(Need, builds->len + 1);
    Timeline timeline = {poller, store, builder, builds, needs, FALSE};
    place_builds(&timeline);
    find_reports(&timeline);
    gint64 changed_since = builder->changed_since;
    builder->changed_since = update_reports(&timeline);
    update_episodes(&timeline);
    update_standing(&timeline);
    need_unread(&timeline);
    save_needs(&timeline);
    builders_put(store, builder);
    EACH (const Build, build, builds) {
        if (build->position && build->ended && build->started >= changed_since) {
            revisions_add_built(store, build->position);
            break;
        }
    }
}

void timeline_follow_all(const Poller *poller)
{
    g_autoptr(GPtrArray) names = builders_changed(poller->context->store);
    EACH (const char, name, names) {
        timeline_follow(poller, name);
        store_yield(poller->context->store, NULL);
    }
}
