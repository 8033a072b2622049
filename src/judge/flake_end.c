#include "judge/flake_end.h"

#include "base/list.h"
#include "judge/closing.h"
#include "judge/noted.h"
#include "judge/relevance.h"
#include "judge/resolution.h"
#include "judge/sighting.h"

/* A report, and the changes that were new in its build. */
typedef struct {
    Evidence *evidence;
    const Report *report;
    const Cause *cause;
    GPtrArray *pulls; /* const Pull *, its own first; of a batch, those that a commit mentions */
    gboolean is_explained; /* a new change touches the failing file, or is a reland */
} Witness;

/* Whether it failed in several builds in a row, or on many workers. */
static gboolean is_lasting(const Witness *witness)
{
    const char *id = witness->cause->id;
    if (report_episode(witness->report, id)->repeats >= SIGHTING_LASTING)
        return TRUE;
    g_autoptr(GHashTable) workers = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *reports =
        witness->evidence->reports_on_pull(witness->evidence, witness->pulls->pdata[0]);
    EACH (const Report, report, reports)
        if (report_cause(report, id))
            g_hash_table_add(workers, (gpointer)report_worker(report));
    return g_hash_table_size(workers) >= SIGHTING_WIDE;
}

static Witness witness_of(Evidence *evidence, const Report *report, const Cause *cause)
{
    const Pull *pull = sighting_pull_of(evidence, report, cause);
    const Episode *episode = report_episode(report, cause->id);
    Witness witness = {evidence, report, cause, g_ptr_array_new(),
                       cause_file_among(cause, pull->files) ||
                           pull->intent.action == ACTION_RELAND};
    g_ptr_array_add(witness.pulls, (gpointer)pull);
    EACH (const BranchCommit, commit, episode->commits) {
        witness.is_explained |= cause_file_among(cause, commit->files) != NULL;
        if (commit->is_mentioned)
            g_ptr_array_add(witness.pulls,
                            (gpointer)evidence->pull_of_commit(evidence, report, commit));
    }
    return witness;
}

/* One build can show several causes, and a commit that links it is seldom about all of them. */
static gboolean can_mean_cause(const Commit *commit, const Witness *witness)
{
    if (cause_file_among(witness->cause, commit->files))
        return TRUE;
    EACH (const Cause, other, witness->report->causes)
        if (cause_file_among(other, commit->files))
            return FALSE;
    return (witness->cause == report_main_cause(witness->report) ||
            commit->intent.is_about_flake) &&
           relevance_is_possible(commit->files, witness->cause);
}

/* How the commit would end the flake if the report were a hit; STATE_OPEN if it would not. */
static IncidentState claim_of(const Commit *commit, const Witness *witness)
{
    const Intent *intent = &commit->intent;
    const Report *report = witness->report;
    const char *build = report->build_key;
    if (commit->time > report->time + COMMIT_FLAKE_REACH ||
        commit->time < report->time - FLAKE_END_LAG)
        return STATE_OPEN;
    gboolean links = build && list_has_string(intent->mentions, build) &&
                     intent->action != ACTION_RELAND && can_mean_cause(commit, witness);
    gboolean removes = commit->removed && cause_file_among(witness->cause, commit->removed);
    if (intent->action == ACTION_REVERT && (links || removes))
        return STATE_REVERTED;
    if (!links && !cause_file_among(witness->cause, commit->files))
        return STATE_OPEN;
    if (closing_disables_test(commit, witness->cause))
        return STATE_DISABLED;
    if (links && (list_has_string(intent->body_targets, build) ||
                  list_has_string(intent->title_targets, build)))
        return STATE_FIXED;
    return !intent->is_about_flake           ? STATE_OPEN
           : intent->action == ACTION_REVERT ? STATE_REVERTED
                                             : STATE_PROBABLY_FIXED;
}

/* Whether the commit takes the report for the doing of a change in its build, rightly or not. */
static gboolean treats_as_breakage(const Commit *commit, const Witness *witness,
                                   IncidentState claim)
{
    gboolean is_about_flake = commit->intent.is_about_flake;
    if (is_about_flake && cause_file_among(witness->cause, commit->files))
        return FALSE;
    EACH (const Pull, pull, witness->pulls)
        if (g_ptr_array_find(pull->outcome.reverts, commit, NULL) ||
            (!is_about_flake && g_ptr_array_find(pull->outcome.fixes, commit, NULL)))
            return TRUE;
    return (claim == STATE_FIXED || claim == STATE_REVERTED) && !is_about_flake &&
           (witness->is_explained || is_lasting(witness));
}

/* Taking back a cure that did not work ends nothing, whatever it says of the flake. */
static gboolean reverts_cure(Commit *commit, const Witness *witness, const GPtrArray *commits)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, commit);
    EACH (const Commit, other, commits)
        if (resolution_is_reverted(other, alone) && other->time > witness->report->time &&
            claim_of(other, witness) != STATE_OPEN)
            return TRUE;
    return FALSE;
}

/* The fix of a plain breakage ends no flake of the same test. */
static void add_noted_votes(const Witness *witness, GArray *votes)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)witness->report);
    g_autoptr(GPtrArray) fixes = noted_fixes(witness->evidence, alone, witness->cause->id);
    EACH (const Commit, fix, fixes) {
        FlakeEnd vote = {fix->sha, fix->time, fix->position, STATE_FIXED};
        if (!witness->is_explained && !is_lasting(witness))
            g_array_append_val(votes, vote);
    }
}

GArray *flake_end_votes(Evidence *evidence, const Report *report, const Cause *cause,
                        const GPtrArray *commits)
{
    GArray *votes = g_array_new(FALSE, FALSE, sizeof(FlakeEnd));
    if (!cause_can_be_flake(cause) || report->branch)
        return votes;
    Witness witness = witness_of(evidence, report, cause);
    g_autoptr(GPtrArray) pulls = witness.pulls;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, (GPtrArray *)commits, NULL, NULL);
    EACH (const Pull, pull, pulls)
        g_ptr_array_extend(all, pull->related, NULL, NULL);
    EACH (Commit, commit, all) {
        IncidentState claim = claim_of(commit, &witness);
        FlakeEnd vote = {commit->sha, commit->time, commit->position, STATE_OPEN};
        gboolean has_vote = TRUE;
        /* A PR that brought a flake may have been its first victim, and is reverted days later. */
        if (treats_as_breakage(commit, &witness, claim)) {
            has_vote = commit->time <= report->time + DAY || is_lasting(&witness);
        } else if (!reverts_cure(commit, &witness, all)) {
            vote.state = claim;
            has_vote = claim != STATE_OPEN && !resolution_is_reverted(commit, all);
        }
        if (has_vote)
            g_array_append_val(votes, vote);
    }
    add_noted_votes(&witness, votes);
    return votes;
}

static gboolean was_built_with(const Sighting *sighting, const FlakeEnd *end)
{
    const Report *report = sighting->reports->pdata[0];
    const Commit *merge = sighting->has_only_batches ? NULL : sighting->pull->commit;
    if (sighting->first < end->time || sighting->first > end->time + FLAKE_END_LAG)
        return sighting->first > end->time;
    if (report->position && end->position)
        return report->position >= end->position;
    return (merge ? merge->time : sighting->first - HOUR) >= end->time;
}

void flake_end_place(const GArray *ends, const GPtrArray *sightings)
{
    for (guint i = 0; i < ends->len; i++) {
        const FlakeEnd *end = &g_array_index(ends, FlakeEnd, i);
        EACH (Sighting, sighting, sightings)
            if (was_built_with(sighting, end))
                sighting->flake_end = end->time;
    }
}
