#include "judge/fix_parts.h"

#include "base/list.h"
#include "judge/closing.h"
#include "judge/relevance.h"
#include "judge/resolution.h"

#define PARTS_MAX 20

static void add_part(Incident *incident, const Commit *commit, gboolean is_guess)
{
    EACH (FixPart, part, incident->parts) {
        if (part->commit == commit) {
            part->is_guess &= is_guess;
            return;
        }
    }
    if (incident->parts->len < PARTS_MAX && commit->time <= incident->closed_by->time + WEEK)
        incident_add_part(incident, commit, is_guess);
}

/* A guess is enough to close a breakage, but a further part has to change what failed, and must not
 * say that it fixes something else. */
static void add_closing_commits(Evidence *evidence, Incident *incident, const GPtrArray *commits)
{
    EACH (const Commit, commit, commits) {
        IncidentState state = closing_as_part(evidence, incident, commit, commits);
        if (state == STATE_FIXED ||
            (state == STATE_PROBABLY_FIXED && commit->intent.action == ACTION_NONE &&
             cause_file_among(incident->lead->cause, commit->files)))
            add_part(incident, commit, state != STATE_FIXED);
    }
}

static gboolean shares_file(const Commit *commit, const Commit *other)
{
    EACH (const char, file, commit->files)
        if (list_has_string(other->files, file))
            return TRUE;
    return FALSE;
}

/* A later part may name only the one before it. */
static void add_sequels(Evidence *evidence, Incident *incident, const FixPart *part)
{
    const GPtrArray *commits =
        evidence->mentioners(evidence, incident->reports->pdata[0], part->commit);
    EACH (const Commit, commit, commits) {
        gboolean is_fix = commit->intent.action == ACTION_FIX;
        if (commit->time >= part->commit->time && !commit_is_undoing(commit) &&
            resolution_refers_to_commit(commit, part->commit) &&
            (is_fix || commit->intent.is_repair || shares_file(commit, part->commit)) &&
            relevance_is_possible(commit->files, incident->lead->cause) &&
            !resolution_is_reverted(commit, commits))
            add_part(incident, commit, part->is_guess || !is_fix);
    }
}

void fix_parts_add(Evidence *evidence, Incident *incident)
{
    if (!incident->closed_by)
        return;
    add_part(incident, incident->closed_by,
             incident->state == STATE_PROBABLY_FIXED || incident->state == STATE_DISABLED);
    if (incident->state == STATE_REVERTED)
        return;
    add_closing_commits(evidence, incident, incident->lead->pull->related);
    EACH (const Report, report, incident->reports)
        add_closing_commits(evidence, incident, evidence->follow_ups(evidence, report, TRUE));
    for (guint i = 0; i < incident->parts->len; i++)
        add_sequels(evidence, incident, incident->parts->pdata[i]);
}
