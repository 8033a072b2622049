#include "view/note_card.h"

#include "base/list.h"

static cJSON *append_note(cJSON *notes, const Incident *incident, const Note *note)
{
    cJSON *object = json_append_object(notes);
    json_put_text(object, "action", note_action_names[note->action]);
    json_put_known_number(object, "value", note->value);
    json_put_text(object, "by", note->by);
    json_put_time(object, "time", note->time);
    json_put_flag(object, "disputed", !incident_follows_note(incident, note));
    return object;
}

void note_card_put_json(cJSON *object, const Incident *incident)
{
    cJSON *notes = json_put_array(object, "notes");
    EACH (const Note, note, incident->notes)
        append_note(notes, incident, note);
}

static char *describe(const TimeFormat *clock, const Incident *incident, const Note *note)
{
    g_autofree char *at = phrase_at(clock, note->time), *since = phrase_time(clock, note->time);
    g_autofree char *change = phrase_pull_name(note->pull);
    const char *doubt = incident_follows_note(incident, note) ? "" : " (disputed)";
    switch (note->action) {
    case NOTE_CLAIM:
        if (note == incident->claim)
            return g_strdup_printf("%s is on it since %s", note->by, since);
        return g_strdup_printf("%s took it up %s%s", note->by, at,
                               incident_is_over(incident) ? "" : ", but that claim has lapsed");
    case NOTE_NOT_MINE:
        return g_strdup_printf("%s said %s that %s is not the cause%s", note->by, at, change,
                               doubt);
    case NOTE_CAUSED_BY:
        return g_strdup_printf("%s said %s that #%d is the cause%s", note->by, at, note->value,
                               doubt);
    case NOTE_FLAKE:
        return g_strdup_printf("%s called it a flake %s%s", note->by, at, doubt);
    case NOTE_FIXED_BY:
        return g_strdup_printf("%s said %s that #%d fixes it%s", note->by, at, note->value, doubt);
    default:
        return g_strdup_printf("%s linked issue %d %s", note->by, note->value, at);
    }
}

/* Of the claims, only the last tells anything. */
static gboolean is_superseded(const Incident *incident, const Note *note)
{
    EACH (const Note, other, incident->notes)
        if (note->action == NOTE_CLAIM && other->action == NOTE_CLAIM &&
            note_compare(other, note) > 0)
            return TRUE;
    return FALSE;
}

void note_card_put(cJSON *card, const Config *config, const TimeFormat *clock,
                   const GPtrArray *incidents)
{
    cJSON *notes = json_put_array(card, "notes");
    g_autoptr(GPtrArray) said = list_new(g_free);
    EACH (const Incident, incident, incidents) {
        EACH (const Note, note, incident->notes) {
            g_autofree char *words = describe(clock, incident, note);
            if (is_superseded(incident, note) || list_has_string(said, words))
                continue;
            cJSON *object = append_note(notes, incident, note);
            json_put_text(object, "words", words);
            json_take_text(object, "issue_url",
                           note->action == NOTE_ISSUE
                               ? project_issue_page(&config->project, note->value)
                               : NULL);
            g_ptr_array_add(said, g_steal_pointer(&words));
        }
    }
}

char *note_card_describe(const TimeFormat *clock, const Incident *incident)
{
    g_autoptr(GPtrArray) said = list_new(g_free);
    EACH (const Note, note, incident->notes)
        if (!is_superseded(incident, note))
            g_ptr_array_add(said, describe(clock, incident, note));
    return said->len ? list_join(said, "; ") : NULL;
}
