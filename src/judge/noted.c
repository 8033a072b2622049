#include "judge/noted.h"

#include "base/list.h"

static const Note *later_of(const Note *best, const Note *note)
{
    return best && note_compare(best, note) > 0 ? best : note;
}

const Note *noted_disowning(const GPtrArray *reports, const char *id, const Pull *pull)
{
    const Note *last = NULL;
    EACH (const Report, report, reports) {
        EACH (const Note, note, report->notes) {
            g_autofree char *name = pull_name(pull);
            gboolean is_about = note->action == NOTE_NOT_MINE
                                    ? g_str_equal(note->pull, name)
                                    : note->action == NOTE_CAUSED_BY && note->value == pull->number;
            if (is_about && g_str_equal(note->cause, id))
                last = later_of(last, note);
        }
    }
    return last && last->action == NOTE_NOT_MINE ? last : NULL;
}

const Note *noted_verdict(const GPtrArray *reports, const char *id)
{
    const Note *last = NULL;
    EACH (const Report, report, reports)
        EACH (const Note, note, report->notes)
            if (g_str_equal(note->cause, id) &&
                (note->action == NOTE_FLAKE ||
                 (note->action == NOTE_CAUSED_BY &&
                  !noted_disowning(reports, id, &(Pull){.number = note->value}))))
                last = later_of(last, note);
    return last;
}

GPtrArray *noted_fixes(Evidence *evidence, const GPtrArray *reports, const char *id)
{
    GPtrArray *commits = g_ptr_array_new();
    EACH (const Report, report, reports) {
        EACH (const Note, note, report->notes) {
            if (note->action != NOTE_FIXED_BY || !g_str_equal(note->cause, id))
                continue;
            const Pull *fix = evidence->pull_of_number(evidence, report, note->value);
            if (fix->commit && fix->outcome.resolution != RESOLUTION_REVERTED)
                g_ptr_array_add(commits, (gpointer)fix->commit);
        }
    }
    return commits;
}

void noted_name_culprits(Evidence *evidence, const GPtrArray *sightings)
{
    EACH (Sighting, sighting, sightings) {
        const Note *note = noted_verdict(sighting->reports, sighting->cause->id);
        if (!note || note->action != NOTE_CAUSED_BY)
            continue;
        sighting->naming = note;
        sighting->unnamed = sighting->pull;
        sighting->pull =
            evidence->pull_of_number(evidence, sighting->reports->pdata[0], note->value);
        sighting->changed_file = cause_file_among(sighting->cause, sighting->pull->files);
        sighting->singled_out = NULL;
    }
}
