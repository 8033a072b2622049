#include "judge/trial.h"

#include "base/list.h"
#include "judge/sighting.h"

GPtrArray *trial_witnesses(const Trial *trial)
{
    const Sighting *suspect = trial->suspect;
    GPtrArray *reports = g_ptr_array_new();
    g_ptr_array_extend(reports, suspect->reports, NULL, NULL);
    if (!trial->incident)
        return reports;
    const Sighting *first = trial->incident->sightings->pdata[0];
    EACH (const Sighting, other, trial->incident->sightings) {
        gboolean is_echo = !first->seen_before && sighting_merged_before(suspect, other) &&
                           other->first <= suspect->first + DAY;
        if (other != suspect && (is_echo || !sighting_is_new_failure(other)))
            g_ptr_array_extend(reports, other->reports, NULL, NULL);
    }
    return reports;
}

gboolean trial_test(const Trial *trial, Test *test, FindingType type, GPtrArray *findings)
{
    Finding found = {.type = type};
    gboolean applies = test(trial, &found);
    if (applies && findings)
        finding_add(findings, type, found.count, found.text)->is_detail = TRUE;
    g_free(found.text);
    return applies;
}
