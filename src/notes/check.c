#include "notes/check.h"

#include "base/error.h"
#include "base/list.h"
#include "store/changes.h"
#include "store/commits.h"
#include "view/phrase.h"

#define RENEW_AFTER HOUR

const Report *check_anchor(const Incident *incident)
{
    return (incident->reports->len ? incident->reports : incident->lead->reports)->pdata[0];
}

static gboolean was_green(const Incident *incident, gint64 time)
{
    return incident->state == STATE_GREEN && incident->verdict != VERDICT_RECURRING &&
           incident->health.green_since <= time;
}

gboolean check_was_over(const Incident *incident, const Note *note)
{
    return incident->closed_by ? incident->closed_by->time <= note->time
                               : was_green(incident, note->time);
}

static gboolean check_pull(Store *store, const Incident *incident, const Note *note, GError **error)
{
    g_autofree char *name = pull_name_of(NULL, note->value);
    g_autoptr(Commit) merge = commits_merge_of(store, name);
    if (!merge)
        return error_set(
            error, ERROR_NO_INPUT,
            "no commit of #%d is known; check the number, or try again once it is merged",
            note->value);
    const Report *report = check_anchor(incident);
    gint64 position = changes_position(store, merge->sha);
    gboolean is_placed = position && report->position;
    const Commit *built = incident->lead->pull->commit;
    if (note->action == NOTE_CAUSED_BY &&
        (is_placed ? position > report->position : merge->time > report->time))
        return error_set(error, ERROR_DATA, "the failure had begun before #%d was merged",
                         note->value);
    if (note->action == NOTE_FIXED_BY && incident_is_breakage(incident) &&
        (is_placed ? position <= report->position : built && merge->time <= built->time))
        return error_set(error, ERROR_DATA, "#%d is in the build that failed, so it is no fix",
                         note->value);
    return TRUE;
}

gboolean check_note(Store *store, const Incident *incident, const Note *note, GError **error)
{
    NoteAction action = note->action;
    /* That its builders pass again does not say what it was, so only a claim is too late then. */
    if (action != NOTE_ISSUE && (incident->closed_by || action == NOTE_CLAIM) &&
        check_was_over(incident, note)) {
        g_autofree char *closing = phrase_closing(NULL, incident);
        return error_set(error, ERROR_DATA, "that incident is over: %s",
                         closing ? closing : "its builders pass again");
    }
    if (incident->verdict == VERDICT_MACHINE && (action == NOTE_FLAKE || action == NOTE_FIXED_BY))
        return error_set(error, ERROR_DATA,
                         "that is machine trouble, which is blamed on nobody and ends when its "
                         "builders pass");
    return (action != NOTE_CAUSED_BY && action != NOTE_FIXED_BY) ||
           check_pull(store, incident, note, error);
}

static gboolean is_on_blame(const Note *note)
{
    return note->action == NOTE_NOT_MINE || note->action == NOTE_CAUSED_BY ||
           note->action == NOTE_FLAKE;
}

gboolean check_is_repeat(const Incident *incident, const Note *note)
{
    gboolean is_said = FALSE;
    EACH (const Note, other, incident->notes) {
        if (other->action == note->action && other->value == note->value &&
            g_str_equal(other->person, note->person))
            is_said = note->action != NOTE_CLAIM || other->time > note->time - RENEW_AFTER;
        else if (is_on_blame(note) && is_on_blame(other) && other->action != NOTE_NOT_MINE)
            is_said = FALSE;
    }
    return is_said;
}
