#include "judge/judgement.h"

#include "base/list.h"
#include "judge/batch.h"
#include "judge/breakage.h"
#include "judge/closing.h"
#include "judge/fix_parts.h"
#include "judge/flake.h"
#include "judge/flake_end.h"
#include "judge/machine_trouble.h"
#include "judge/noted.h"
#include "judge/sighting.h"

/* Scoring reads many commits, so it is done only where no stronger evidence has decided. Returns
 * whether a new score stands out. */
static gboolean score_unclear(Evidence *evidence, const GPtrArray *breakages)
{
    gboolean any_stands_out = FALSE;
    EACH (const Incident, breakage, breakages) {
        EACH (Sighting, sighting, breakage->sightings) {
            if (breakage->verdict != VERDICT_UNCLEAR || sighting->relation ||
                !pull_is_change(sighting->pull))
                continue;
            sighting->relation = evidence->relation(evidence, sighting);
            any_stands_out |= sighting->relation->stands_out;
        }
    }
    return any_stands_out;
}

static GPtrArray *judge_breakages(Evidence *evidence, const GPtrArray *sightings)
{
    EACH (Sighting, sighting, sightings)
        batch_use_ranking(evidence, sighting);
    GPtrArray *breakages = NULL;
    do {
        g_clear_pointer(&breakages, g_ptr_array_unref);
        breakages = breakage_join(evidence, sightings, JOIN_BREAKAGES);
    } while (score_unclear(evidence, breakages));
    EACH (Incident, breakage, breakages) {
        breakage_finish(evidence, sightings, breakage);
        closing_guess(evidence, breakage);
        fix_parts_add(evidence, breakage);
    }
    return breakages;
}

/* Machine trouble follows workers and not PRs, so each report becomes a sighting of its own. */
static void split_by_report(Evidence *evidence, const Sighting *sighting, GPtrArray *parts)
{
    EACH (const Report, report, sighting->reports)
        g_ptr_array_add(parts, sighting_new(evidence->pull_of_report(evidence, report), report,
                                            report_cause(report, sighting->cause->id)));
}

Judgement judgement_of(Evidence *evidence, const char *id, const GPtrArray *reports,
                       const GArray *flake_ends)
{
    g_autoptr(GPtrArray) sightings = sighting_list(evidence, id, reports);
    batch_add_sightings(evidence, id, reports, sightings);
    flake_end_place(flake_ends, sightings);
    noted_name_culprits(evidence, sightings);
    sighting_compare_all(sightings);
    flake_mark_hits(evidence, sightings);
    machine_mark_trouble(sightings);

    Judgement judgement = {list_new(incident_sighting_free), NULL};
    GPtrArray *of_machines = g_ptr_array_new();
    g_autoptr(GPtrArray) of_breakages = g_ptr_array_new();
    EACH (Sighting, sighting, sightings) {
        if (sighting->verdict == VERDICT_MACHINE) {
            split_by_report(evidence, sighting, of_machines);
            incident_sighting_free(sighting);
            continue;
        }
        g_ptr_array_add(judgement.sightings, sighting);
        if (sighting->verdict != VERDICT_RECURRING)
            g_ptr_array_add(of_breakages, sighting);
    }
    EACH (Sighting, sighting, of_breakages)
        sighting->may_be_chance = sighting_may_be_chance(sighting, judgement.sightings);
    judgement.incidents = judge_breakages(evidence, of_breakages);
    list_sort(of_machines, incident_compare_sightings);
    g_ptr_array_extend_and_steal(judgement.incidents, machine_join(of_machines));
    g_ptr_array_extend_and_steal(judgement.sightings, of_machines);
    list_sort(judgement.sightings, incident_compare_sightings);
    return judgement;
}

void judgement_clear(Judgement *judgement)
{
    g_ptr_array_unref(judgement->incidents);
    g_ptr_array_unref(judgement->sightings);
}
