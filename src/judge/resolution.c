#include "judge/resolution.h"

#include "base/list.h"
#include "base/moment.h"

#include <stdlib.h>
#include <string.h>

/* The longest that a builder takes from a merge to its report. */
#define FIRST_REPORT_DELAY (12 * HOUR)

/* Something that a commit can act on. */
typedef struct {
    int pr;
    const char *sha;      /* NULL if its commit mail was not seen */
    const Intent *intent; /* for its title */
} ChangeRef;

static ChangeRef change_of_pull(const Pull *pull)
{
    return (ChangeRef){pull->number, pull->commit ? pull->commit->sha : NULL, &pull->intent};
}

static ChangeRef change_of_commit(const Commit *commit)
{
    return (ChangeRef){commit->pr, commit->sha, &commit->intent};
}

static gboolean names(const GPtrArray *targets, const ChangeRef *change)
{
    EACH (const char, target, targets)
        if (*target == '#' ? change->pr && strtol(target + 1, NULL, 10) == change->pr
                           : change->sha && g_str_has_prefix(change->sha, target))
            return TRUE;
    return FALSE;
}

static gboolean is_target(const Intent *intent, const ChangeRef *change)
{
    return names(intent->body_targets, change) || names(intent->title_targets, change);
}

static gboolean refers_to(const Intent *intent, const ChangeRef *change)
{
    return is_target(intent, change) || names(intent->mentions, change);
}

static gboolean has_pull_target(const GPtrArray *targets)
{
    EACH (const char, target, targets)
        if (*target == '#')
            return TRUE;
    return FALSE;
}

static gboolean shares_title(const Intent *intent, const ChangeRef *change)
{
    return *intent->title_key && strcmp(intent->title_key, change->intent->title_key) == 0;
}

/* The message is trusted over the title, unless it names only commits that were never seen. Even
 * then the title must name the change, because two changes may have the same words.
 * 'Revert "X"' is about X and its relands, and not about an earlier revert of X. */
static gboolean reverts(const Commit *commit, const ChangeRef *change)
{
    const Intent *intent = &commit->intent;
    if (has_pull_target(intent->body_targets) || commit->reverts_stored_commit)
        return names(intent->body_targets, change);
    if (intent->title_targets->len)
        return names(intent->title_targets, change);
    gboolean names_another_sha = change->sha && intent->body_targets->len;
    return shares_title(intent, change) && change->intent->action != ACTION_REVERT &&
           !names_another_sha;
}

/* 'Reapply "X"' is about X and its reverts. */
static gboolean relands(const Intent *intent, const ChangeRef *change)
{
    return intent->action == ACTION_RELAND &&
           (is_target(intent, change) || shares_title(intent, change));
}

static gboolean acts_on(const Commit *commit, const ChangeRef *change)
{
    return commit->intent.action == ACTION_REVERT ? reverts(commit, change)
                                                  : relands(&commit->intent, change);
}

static gboolean acts_on_any(const Commit *commit, const GPtrArray *commits)
{
    EACH (const Commit, other, commits) {
        ChangeRef change = change_of_commit(other);
        if (acts_on(commit, &change))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_number(const GPtrArray *commits, int pr)
{
    EACH (const Commit, commit, commits)
        if (commit->pr == pr)
            return TRUE;
    return FALSE;
}

/* A direct push may end in the number of the PR that it reverts or relands. */
static gboolean ends_in_number(const Commit *commit, const Pull *pull)
{
    return pull->number && commit->pr == pull->number;
}

static gboolean acts_on_pull(const Commit *commit, const Pull *pull)
{
    ChangeRef own = change_of_pull(pull);
    return (commit_is_undoing(commit) && ends_in_number(commit, pull)) || acts_on(commit, &own) ||
           acts_on_any(commit, pull->outcome.relands);
}

/* With no revert seen, a title is not enough if the reland names some other change. */
static gboolean is_plain_reland(const Commit *commit, const Pull *pull)
{
    ChangeRef own = change_of_pull(pull);
    const Intent *intent = &commit->intent;
    gboolean names_a_change =
        has_pull_target(intent->body_targets) || has_pull_target(intent->title_targets) ||
        (pull->commit && (intent->body_targets->len || intent->title_targets->len));
    return intent->action == ACTION_RELAND &&
           (ends_in_number(commit, pull) || is_target(intent, &own) ||
            (shares_title(intent, &own) && !names_a_change));
}

/* If the PR is itself a revert, then relanding the original is what reverts it. */
static gboolean reverts_pull(const Commit *commit, const Pull *pull)
{
    return commit->intent.action == ACTION_REVERT
               ? !commit->intent.is_partial && acts_on_pull(commit, pull)
               : pull->intent.action == ACTION_REVERT && is_plain_reland(commit, pull);
}

/* A change may be taken out in steps, of which none says that it is only a part. */
static gboolean reverts_rest(const Commit *commit, const Pull *pull)
{
    if (commit->intent.action != ACTION_REVERT || pull->outcome.relands->len ||
        !acts_on_pull(commit, pull))
        return FALSE;
    EACH (const char, file, pull->files) {
        gboolean is_left = TRUE;
        EACH (const Commit, revert, pull->outcome.reverts)
            is_left &=
                commit_files_are_whole(revert->files) && !list_has_string(revert->files, file);
        if (is_left && list_has_string(commit->files, file))
            return TRUE;
    }
    return FALSE;
}

static gboolean changes_most_files(const Commit *commit, const Pull *pull)
{
    guint changed = 0;
    EACH (const char, file, pull->files)
        changed += list_has_string(commit->files, file);
    /* Of a list that was cut, only the known part can be compared. */
    gboolean is_cut = commit->files->len && !commit_files_are_whole(commit->files);
    return 2 * changed > (is_cut ? MIN(commit->files->len, pull->files->len) : pull->files->len);
}

/* If a revert took out several changes, then undoing it may bring back only some. */
static gboolean undoes_revert(const Commit *commit, const Commit *revert, const Pull *pull)
{
    ChangeRef change = change_of_commit(revert);
    gboolean says_so = acts_on(commit, &change);
    if (revert->intent.body_targets->len > 1 || revert->intent.title_targets->len > 1) {
        if (strchr(commit->title, '"') && !shares_title(&commit->intent, &change))
            return FALSE;
    } else if (says_so) {
        return TRUE;
    }
    return (says_so ||
            (commit->intent.action != ACTION_REVERT && refers_to(&commit->intent, &change))) &&
           (changes_most_files(commit, pull) ||
            (says_so && !(pull->files->len && commit_files_are_whole(commit->files))));
}

static gboolean relands_reverted_pull(const Commit *commit, const Pull *pull)
{
    ChangeRef own = change_of_pull(pull);
    const Intent *intent = &commit->intent;
    if (acts_on_pull(commit, pull))
        return intent->action == ACTION_RELAND && pull->intent.action != ACTION_REVERT;
    EACH (const Commit, revert, pull->outcome.reverts)
        if (undoes_revert(commit, revert, pull))
            return TRUE;
    return intent->action != ACTION_REVERT && changes_most_files(commit, pull) &&
           (shares_title(intent, &own) || refers_to(intent, &own));
}

/* A partial revert leaves the PR on the branch, as a fix does. */
static gboolean fixes_pull(const Commit *commit, const Pull *pull)
{
    ChangeRef own = change_of_pull(pull);
    const Intent *intent = &commit->intent;
    gboolean says_so = intent->action == ACTION_FIX
                           ? is_target(intent, &own)
                           : intent->is_partial && acts_on_pull(commit, pull);
    return says_so && !resolution_is_reverted(commit, pull->related);
}

/* An earlier change may have had the same title, so a title alone must not reach back in time. */
static gboolean came_before(const Commit *commit, const Pull *pull)
{
    ChangeRef own = change_of_pull(pull);
    if (is_target(&commit->intent, &own))
        return commit_is_backdated(commit, pull->commit);
    if (pull->commit)
        return commit->time < pull->commit->time;
    if (commit->pr)
        return commit->pr < pull->number;
    return commit->time < pull->first_report - FIRST_REPORT_DELAY;
}

static void record(PullOutcome *outcome, Resolution resolution, GPtrArray *list,
                   const Commit *commit)
{
    if (outcome->resolution != resolution)
        outcome->resolved_by = commit;
    outcome->resolution = resolution;
    g_ptr_array_add(list, (gpointer)commit);
}

/* The rules read the outcome so far from their PR, so they work on a copy of it. */
PullOutcome resolution_decide(const Pull *original)
{
    Pull pull = *original;
    PullOutcome *outcome = &pull.outcome;
    *outcome = pull_outcome_new();
    EACH (const Commit, commit, pull.related) {
        if (came_before(commit, &pull))
            continue;
        if (outcome->resolution == RESOLUTION_REVERTED) {
            if (reverts_rest(commit, &pull))
                record(outcome, RESOLUTION_REVERTED, outcome->reverts, commit);
            else if (relands_reverted_pull(commit, &pull))
                record(outcome, RESOLUTION_RELANDED, outcome->relands, commit);
        } else if (reverts_pull(commit, &pull)) {
            record(outcome, RESOLUTION_REVERTED, outcome->reverts, commit);
        } else if (outcome->resolution != RESOLUTION_RELANDED) {
            if (is_plain_reland(commit, &pull))
                record(outcome, RESOLUTION_RELANDED, outcome->relands, commit);
            else if (fixes_pull(commit, &pull))
                record(outcome, RESOLUTION_FIXED, outcome->fixes, commit);
        }
    }
    return *outcome;
}

gboolean resolution_is_reverted(const Commit *commit, const GPtrArray *others)
{
    ChangeRef change = change_of_commit(commit);
    EACH (const Commit, other, others)
        if (other->intent.action == ACTION_REVERT && !other->intent.is_partial && other != commit &&
            other->time >= commit->time && reverts(other, &change))
            return TRUE;
    return FALSE;
}

gboolean resolution_refers_to(const Commit *commit, const Pull *pull)
{
    ChangeRef own = change_of_pull(pull);
    return names(commit->intent.mentions, &own);
}

gboolean resolution_refers_to_commit(const Commit *commit, const Commit *other)
{
    ChangeRef change = change_of_commit(other);
    return refers_to(&commit->intent, &change);
}

static gboolean has_number_in_title(const Commit *commit, const Pull *pull)
{
    static Pattern number = PATTERN(COMMIT_PR_MARK "([1-9]\\d{0,8})\\b");
    EACH_MATCH (match, &number, commit->title)
        if (pattern_number(match, 1) == pull->number)
            return TRUE;
    return ends_in_number(commit, pull);
}

/* A builder reports the first try only once, and a slow one mostly repeats what others found. */
static gboolean may_be_late(const Report *report, const GPtrArray *on_pull, gint64 relanded)
{
    gboolean is_known = FALSE;
    EACH (const Report, earlier, on_pull) {
        if (earlier->time >= relanded)
            continue;
        if (g_str_equal(earlier->builder, report->builder))
            return FALSE;
        EACH (const Cause, cause, report->causes)
            is_known |= report_cause(earlier, cause->id) != NULL;
    }
    return is_known;
}

const Commit *resolution_reland_built(const Pull *pull, const Report *report,
                                      const GPtrArray *on_pull)
{
    const Commit *built = NULL;
    EACH (const Commit, reland, pull->outcome.relands)
        if (report->position && reland->position
                ? commit_is_in_build(reland, report->position)
                : reland->time < report->time && has_number_in_title(reland, pull) &&
                      !may_be_late(report, on_pull, reland->time))
            built = reland;
    return built;
}

gboolean resolution_is_reland_of(const Pull *later, const Pull *earlier)
{
    if (!earlier->outcome.relands->len && later->intent.action != ACTION_RELAND)
        return FALSE; /* as for nearly all pairs */
    if (!pull_is_change(later) || !pull_is_change(earlier) || later == earlier ||
        g_strcmp0(later->repository, earlier->repository) != 0)
        return FALSE;
    ChangeRef original = change_of_pull(earlier);
    if (!later->number)
        return g_ptr_array_find(earlier->outcome.relands, later->commit, NULL);
    return has_number(earlier->outcome.relands, later->number) ||
           (later->number > earlier->number && relands(&later->intent, &original));
}
