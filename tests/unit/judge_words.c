#include "judge_words.h"

#include "base/list.h"
#include "judge/filing.h"
#include "judge/judgement.h"

static const char *const finding_names[] = {
    [FINDING_CHANGES_FILE] = "changes_file",
    [FINDING_RELANDS] = "relands",
    [FINDING_LINKED] = "linked",
    [FINDING_CURED] = "cured",
    [FINDING_RELATED] = "related",
    [FINDING_NEXT_BUILD] = "next_build",
    [FINDING_NEW_BUILD_ERROR] = "new_build_error",
    [FINDING_BUILDERS_AGREE] = "builders_agree",
    [FINDING_WIDE] = "wide",
    [FINDING_RED_WITHOUT] = "red_without",
    [FINDING_SEEN_WITHOUT] = "seen_without",
    [FINDING_KNOWN_CRASH] = "known_crash",
    [FINDING_BLAMED_ELSEWHERE] = "blamed_elsewhere",
    [FINDING_NO_EFFECT] = "no_effect",
    [FINDING_ONLY_FORMATS] = "only_formats",
    [FINDING_CAME_AND_WENT] = "came_and_went",
    [FINDING_ONE_WORKER] = "one_worker",
    [FINDING_OTHER_CHECKOUT] = "other_checkout",
    [FINDING_SEVERAL_CANDIDATES] = "several_candidates",
    [FINDING_NO_CANDIDATE] = "no_candidate",
    [FINDING_NO_KNOWN_PASS] = "no_known_pass",
    [FINDING_BEFORE_MERGE] = "before_merge",
    [FINDING_CANNOT_CAUSE] = "cannot_cause",
    [FINDING_TOO_LITTLE] = "too_little",
    [FINDING_REPEATED] = "repeated",
    [FINDING_OTHER_PRS] = "other_prs",
    [FINDING_ONE_OF_CANDIDATES] = "one_of_candidates",
    [FINDING_ONLY_IN_ALL_BUILDS] = "only_in_all_builds",
    [FINDING_ONLY_POSSIBLE] = "only_possible",
    [FINDING_OUTLASTED] = "outlasted",
    [FINDING_PASSED_NEXT] = "passed_next",
};

static void add_commit(GString *words, const Commit *commit)
{
    if (commit->pr)
        g_string_append_printf(words, "#%d", commit->pr);
    else
        g_string_append_printf(words, "push%.3s", commit->sha + 3);
}

static void add_pull(GString *words, const Pull *pull, const char *otherwise)
{
    if (pull->commit)
        add_commit(words, pull->commit);
    else if (pull->number)
        g_string_append_printf(words, "#%d", pull->number);
    else
        g_string_append(words, otherwise);
}

static void add_sighting_name(GString *words, const Sighting *sighting)
{
    add_pull(words, sighting->pull,
             report_is_batch(sighting->reports->pdata[0]) ? "batch" : "blame");
    if (sighting->incident && sighting->incident->culprit == sighting->pull)
        g_string_append_c(words, '*');
    if (sighting->reports->len > 1)
        g_string_append_printf(words, " x%u", sighting->reports->len);
}

static void add_sighting(GString *words, const Sighting *sighting)
{
    add_sighting_name(words, sighting);
    g_string_append_printf(words, " %s", verdict_names[sighting->verdict]);
    int said = 0;
    EACH (const Finding, finding, sighting->findings) {
        if (finding->is_detail)
            continue;
        g_string_append_printf(words, "%s%s", said++ ? " " : " (", finding_names[finding->type]);
        if (finding->type == FINDING_RELATED)
            g_string_append_printf(words, "=%s", sighting->relation->name);
    }
    g_string_append(words, said ? ")" : "");
    g_string_append(words, sighting->suspects->len ? " suspects" : "");
    EACH (const Suspect, suspect, sighting->suspects)
        add_pull(g_string_append_c(words, ' '), suspect->pull, "");
}

static char *describe_incident(const Incident *incident)
{
    gboolean is_breakage = incident_is_breakage(incident);
    GString *words = g_string_new(is_breakage ? "" : "machine: ");
    EACH (const Sighting, sighting, incident->sightings) {
        g_string_append(words, sighting == incident->sightings->pdata[0] ? "" : ", ");
        (is_breakage ? add_sighting : add_sighting_name)(words, sighting);
    }
    if (incident->closed_by) {
        g_string_append_printf(words, "; %s by ", verdict_state_names[incident->state]);
        add_commit(words, incident->closed_by);
    }
    return g_string_free(words, FALSE);
}

char *words_of_incidents(Rig *rig)
{
    g_autoptr(GPtrArray) parts = list_new(g_free);
    EACH (const Judgement, judgement, rig_judgements(rig)) {
        g_autoptr(GString) hits = g_string_new(NULL);
        EACH (const Sighting, sighting, judgement->sightings)
            if (sighting->verdict == VERDICT_RECURRING)
                add_sighting_name(g_string_append(hits, hits->len ? ", " : "flake: "), sighting);
        list_add_string_once(parts, hits->str);
        EACH (const Incident, incident, judgement->incidents)
            g_ptr_array_add(parts, describe_incident(incident));
    }
    return list_join(parts, " | ");
}

char *words_of_ids(Rig *rig)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    EACH (const Judgement, judgement, rig_judgements(rig))
        EACH (const Incident, incident, judgement->incidents)
            g_ptr_array_add(ids, incident->id);
    return list_join(ids, " ");
}

/* Fails unless exactly one sighting holds this cause of the report. */
static const Sighting *sighting_of(const Rig *rig, const Report *report, const Cause *cause)
{
    const Sighting *found = NULL;
    EACH (const Judgement, judgement, rig_judgements(rig)) {
        EACH (const Sighting, sighting, judgement->sightings) {
            if (!g_str_equal(sighting->cause->id, cause->id) ||
                !g_ptr_array_find(sighting->reports, report, NULL))
                continue;
            g_assert_null(found);
            found = sighting;
        }
    }
    if (!found)
        g_error("%s has no sighting", report->url);
    return found;
}

/* `strings` keeps the texts of the result. */
static JudgedCause *judged_cause(const Rig *rig, const Report *report, const Cause *cause,
                                 GStringChunk *strings)
{
    const Sighting *sighting = sighting_of(rig, report, cause);
    const Incident *incident = sighting->incident;
    g_autofree char *pull = pull_name(sighting->pull);
    g_autoptr(GString) positions = g_string_new(" ");
    if (sighting->has_only_batches && sighting->verdict < VERDICT_RECURRING)
        EACH (const BranchCommit, commit, sighting->candidates)
            g_string_append_printf(positions, "%d ", (int)commit->position);
    JudgedCause judged = {
        .report = report->serial,
        .cause = cause->id,
        .step = cause->step ? cause->step : "",
        .is_vague = cause_is_vague(cause),
        .verdict = sighting->verdict,
        .urgency = failure_urgency_of(sighting->verdict, incident ? incident->state : STATE_OPEN),
        .pull = g_string_chunk_insert(strings, pull),
        .is_culprit = incident && incident->culprit == sighting->pull,
        .position = sighting->pull->commit ? sighting->pull->commit->position : 0,
        .singled_by_rank = sighting->singled_by_rank,
        .candidates =
            sighting->has_only_batches ? g_string_chunk_insert(strings, positions->str) : NULL};
    return g_memdup2(&judged, sizeof judged);
}

static void add_filings(GPtrArray *parts, const Rig *rig, const Report *report)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    g_autoptr(GPtrArray) causes = list_new(g_free);
    EACH (const Report, other, rig_reports(rig))
        if (other == report || (report->pr && other->pr == report->pr))
            EACH (const Cause, cause, other->causes)
                g_ptr_array_add(causes, judged_cause(rig, other, cause, strings));
    g_autofree char *pull = pull_name_of(NULL, report->pr);
    g_autoptr(GPtrArray) filings =
        report_is_batch(report) ? filing_of_batch(causes) : filing_of_pull(pull, causes);
    EACH (const Filing, filing, filings)
        if (filing->shown->report == report->serial)
            g_ptr_array_add(parts, g_strdup_printf("%s%s %s %s", filing->is_further ? "also " : "",
                                                   *filing->pull ? filing->pull : "no PR",
                                                   filing->deciding->cause,
                                                   verdict_names[filing->verdict]));
}

char *words_of_filings(Rig *rig)
{
    g_autoptr(GPtrArray) parts = list_new(g_free);
    EACH (const Report, report, rig_reports(rig))
        add_filings(parts, rig, report);
    return list_join(parts, ", ");
}

char *words_of_pull(Rig *rig)
{
    const Pull *pull = rig_pull(rig, 100);
    GString *words = g_string_new(pull->author->name);
    g_string_append_printf(words, ": %s", verdict_resolution_names[pull->outcome.resolution]);
    if (pull->outcome.resolved_by)
        add_commit(g_string_append(words, " by "), pull->outcome.resolved_by);
    return g_string_free(words, FALSE);
}
