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

static gboolean names_anywhere(const Intent *intent, const ChangeRef *change)
{
    return names(intent->body_targets, change) || names(intent->title_targets, change);
}

/* Whether some target is known to be another change. A SHA proves nothing without ours. */
static gboolean names_another(const GPtrArray *targets, const ChangeRef *change)
{
    EACH (const char, target, targets)
        if (*target == '#' || change->sha)
            return TRUE;
    return FALSE;
}

/* 'Revert "X"' is about X and its relands; 'Reapply "X"' is about X and its reverts. */
static gboolean shares_title(const Intent *intent, const ChangeRef *change)
{
    return *intent->title_key && strcmp(intent->title_key, change->intent->title_key) == 0 &&
           (intent->action == ACTION_RELAND || change->intent->action != ACTION_REVERT);
}

static gboolean names_only_others(const Intent *intent, const ChangeRef *change)
{
    return !names_anywhere(intent, change) && (names_another(intent->body_targets, change) ||
                                               names_another(intent->title_targets, change));
}

static gboolean acts_on(const Intent *intent, const ChangeRef *change)
{
    if (names(intent->body_targets, change))
        return TRUE;
    switch (intent->action) {
    case ACTION_REVERT: /* the body is trusted over the title */
        return !names_another(intent->body_targets, change) &&
               (names(intent->title_targets, change) ||
                (!names_another(intent->title_targets, change) && shares_title(intent, change)));
    case ACTION_RELAND:
        return names(intent->title_targets, change) || shares_title(intent, change);
    default:
        return names(intent->title_targets, change);
    }
}

static gboolean acts_on_any(const Commit *commit, const GPtrArray *commits)
{
    EACH (const Commit, other, commits) {
        ChangeRef change = change_of_commit(other);
        if (acts_on(&commit->intent, &change))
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

static gboolean changes_all_files(const Commit *commit, const Pull *pull)
{
    EACH (const char, file, pull->files)
        if (!list_has_string(commit->files, file))
            return FALSE;
    return pull->files->len > 0;
}

/* What `commit` makes of the PR; RESOLUTION_UNRESOLVED if nothing. */
static Resolution effect_of(const Pull *pull, const PullOutcome *outcome, const Commit *commit)
{
    ChangeRef own = change_of_pull(pull);
    Action action = commit->intent.action;
    gboolean on_pull =
        acts_on(&commit->intent, &own) || (commit->pr == pull->number && action != ACTION_FIX);
    gboolean is_reverted = outcome->resolution == RESOLUTION_REVERTED;
    if (action == ACTION_RELAND && !is_reverted && names_only_others(&commit->intent, &own) &&
        commit->pr != pull->number)
        return RESOLUTION_UNRESOLVED; /* it relands another change of the same title */
    if (action == ACTION_FIX && !on_pull)
        return RESOLUTION_UNRESOLVED;
    if (action == ACTION_FIX && is_reverted) /* there is nothing to fix, but to land it again */
        return changes_all_files(commit, pull) ? RESOLUTION_RELANDED : RESOLUTION_UNRESOLVED;
    if (action == ACTION_FIX)
        return outcome->resolution == RESOLUTION_RELANDED ? RESOLUTION_UNRESOLVED
                                                          : RESOLUTION_FIXED;

    /* If the PR is itself a revert, then relanding the original is what undoes it. */
    if (pull->intent.action == ACTION_REVERT && on_pull)
        return is_reverted ? RESOLUTION_UNRESOLVED : RESOLUTION_REVERTED;
    on_pull = on_pull || acts_on_any(commit, outcome->relands);
    if (action == ACTION_REVERT && on_pull)
        return is_reverted ? RESOLUTION_UNRESOLVED : RESOLUTION_REVERTED;
    if (is_reverted && acts_on_any(commit, outcome->reverts))
        return RESOLUTION_RELANDED;
    return on_pull && outcome->resolution != RESOLUTION_RELANDED ? RESOLUTION_RELANDED
                                                                 : RESOLUTION_UNRESOLVED;
}

static void withdraw_fixes(PullOutcome *outcome, const Commit *revert)
{
    GPtrArray *fixes = outcome->fixes;
    for (guint i = fixes->len; i-- > 0;) {
        ChangeRef fix = change_of_commit(fixes->pdata[i]);
        if (acts_on(&revert->intent, &fix))
            g_ptr_array_remove_index(fixes, i);
    }
    outcome->resolution = fixes->len ? RESOLUTION_FIXED : RESOLUTION_UNRESOLVED;
    outcome->resolved_by = fixes->len ? fixes->pdata[0] : NULL;
}

/* An earlier change may have had the same title, so a title alone must not reach back in time. */
static gboolean came_before(const Commit *commit, const Pull *pull)
{
    ChangeRef own = change_of_pull(pull);
    if (names_anywhere(&commit->intent, &own))
        return FALSE;
    if (pull->commit)
        return commit->time < pull->commit->time;
    if (commit->pr)
        return commit->pr < pull->number;
    return commit->time < pull->first_report - FIRST_REPORT_DELAY;
}

PullOutcome resolution_decide(const Pull *pull)
{
    PullOutcome outcome = {
        .reverts = g_ptr_array_new(), .relands = g_ptr_array_new(), .fixes = g_ptr_array_new()};
    EACH (const Commit, commit, pull->related) {
        if (came_before(commit, pull))
            continue;
        Resolution effect = effect_of(pull, &outcome, commit);
        if (effect == RESOLUTION_UNRESOLVED) {
            if (outcome.resolution == RESOLUTION_FIXED && commit->intent.action == ACTION_REVERT)
                withdraw_fixes(&outcome, commit);
            continue;
        }
        if (effect != outcome.resolution)
            outcome.resolved_by = commit;
        outcome.resolution = effect;
        g_ptr_array_add(effect == RESOLUTION_REVERTED ? outcome.reverts
                        : effect == RESOLUTION_FIXED  ? outcome.fixes
                                                      : outcome.relands,
                        (gpointer)commit);
    }
    return outcome;
}

gboolean resolution_is_reland_of(const Pull *later, const Pull *earlier)
{
    if (!later->number || !earlier->number || later == earlier ||
        g_strcmp0(later->repository, earlier->repository) != 0)
        return FALSE;
    ChangeRef original = change_of_pull(earlier);
    return has_number(earlier->outcome.relands, later->number) ||
           (later->intent.action == ACTION_RELAND && later->number > earlier->number &&
            acts_on(&later->intent, &original));
}
