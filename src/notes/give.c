#include "notes/give.h"

#include "base/error.h"
#include "base/list.h"
#include "incidents/update.h"
#include "notes/author.h"
#include "store/changes.h"
#include "store/commits.h"
#include "store/incidents.h"
#include "store/notes.h"
#include "view/load.h"
#include "view/phrase.h"

#define NOTES_A_DAY 30
#define RENEW_AFTER HOUR /* of a claim */

/* A note may be a little older than our report of the build that it is about. */
#define REPORT_DELAY HOUR

typedef struct {
    Store *store;
    const NoteRequest *request;
    NoteAuthor author;
    Note note;
    Selection *selection;
    GPtrArray *noted; /* char *: the result */
} Giving;

/* Whether a commit had closed it, or its builders passed again, when the note was given. */
static gboolean was_over(const Incident *incident, const Note *note)
{
    if (incident->closed_by)
        return incident->closed_by->time <= note->time;
    return incident->state == STATE_GREEN && incident->verdict != VERDICT_RECURRING &&
           incident->health.green_since <= note->time;
}

/* Takes `ids`. */
static void add_incidents(const Giving *giving, GPtrArray *ids, GPtrArray *incidents)
{
    EACH (const char, id, ids) {
        const Incident *incident = selection_incident(giving->selection, id);
        if (incident && !g_ptr_array_find(incidents, incident, NULL))
            g_ptr_array_add(incidents, (gpointer)incident);
    }
    g_ptr_array_unref(ids);
}

/* A PR stands for its open breakages. If it has none, it stands for whatever else hit it. */
static void add_of_pull(const Giving *giving, GPtrArray *incidents)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new(), rest = g_ptr_array_new();
    add_incidents(giving, notes_incidents_of(giving->store, giving->request->pull, TRUE), all);
    EACH (Incident, incident, all) {
        gboolean is_wanted = giving->note.action == NOTE_UNDO ||
                             (incident_is_breakage(incident) && !was_over(incident, &giving->note));
        if (incident->first <= giving->note.time + REPORT_DELAY &&
            !g_ptr_array_find(incidents, incident, NULL))
            g_ptr_array_add(is_wanted ? incidents : rest, incident);
    }
    if (!incidents->len)
        g_ptr_array_extend(incidents, rest, NULL, NULL);
}

/* Returns const Incident *. */
static GPtrArray *find_incidents(const Giving *giving)
{
    const NoteRequest *request = giving->request;
    GPtrArray *incidents = g_ptr_array_new();
    g_autofree char *id =
        request->incident ? incidents_find(giving->store, request->incident) : NULL;
    const Incident *named = selection_incident(giving->selection, id);
    gboolean is_about_failure =
        giving->note.action == NOTE_FLAKE || giving->note.action == NOTE_ISSUE;
    if (named)
        g_ptr_array_add(incidents, (gpointer)named);
    /* Otherwise a mistake that fails ten tests would need ten notes. */
    if (named && !is_about_failure)
        add_incidents(giving, notes_further_incidents(giving->store, id), incidents);
    if (request->pull && !(named && is_about_failure))
        add_of_pull(giving, incidents);
    return incidents;
}

/* The report that a note on the incident is tied to, unless it is about one of several suspects. */
static const Report *anchor_of(const Incident *incident)
{
    return (incident->reports->len ? incident->reports : incident->lead->reports)->pdata[0];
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
    const Report *report = anchor_of(incident);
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

static gboolean check_note(Store *store, const Incident *incident, const Note *note, GError **error)
{
    NoteAction action = note->action;
    /* Passing builders leave the cause unexplained, so they rule out only a claim. */
    if (action != NOTE_ISSUE && (incident->closed_by || action == NOTE_CLAIM) &&
        was_over(incident, note)) {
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

/* TRUE if its author has said the same before, and nobody has put the blame elsewhere since. */
static gboolean is_repeat(const Incident *incident, const Note *note)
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

/* Takes `pull`. */
static void add_note(const Giving *giving, const Incident *incident, const Report *report,
                     char *pull)
{
    g_autofree char *name = pull;
    Note note = giving->note;
    note.pull = name;
    note.cause = incident->lead->cause->id;
    notes_add(giving->store, &note, report);
}

static gboolean is_theirs(const Giving *giving, const Pull *change, guint suspects)
{
    g_autofree char *name = pull_name(change);
    if (giving->author.person)
        return author_owns(&giving->author, change);
    return giving->request->pull ? g_str_equal(name, giving->request->pull) : suspects == 1;
}

/* Ties the note to the sighting of each suspect that is its author's. */
static gboolean disown(const Giving *giving, const Incident *incident, GError **error)
{
    g_autoptr(GPtrArray) all = incident_suspects(incident);
    gboolean is_noted = FALSE;
    EACH (const Sighting, sighting, incident->sightings) {
        if (sighting->verdict > VERDICT_UNCLEAR || incident_is_disowned(sighting))
            continue;
        g_autoptr(GPtrArray) changes = g_ptr_array_new();
        if (pull_is_change(sighting->pull))
            g_ptr_array_add(changes, (gpointer)sighting->pull);
        EACH (const Suspect, suspect, sighting->suspects)
            g_ptr_array_add(changes, (gpointer)suspect->pull);
        EACH (const Pull, change, changes) {
            if (is_theirs(giving, change, g_ptr_array_find(all, change, NULL) ? all->len : 0)) {
                add_note(giving, incident, sighting->reports->pdata[0], pull_name(change));
                is_noted = TRUE;
            }
        }
    }
    if (is_noted)
        return TRUE;
    return giving->author.person
               ? error_set(error, ERROR_DATA, "no change by %s is held to be its cause",
                           giving->author.label)
               : error_set(error, ERROR_DATA,
                           "that is not held against one change; give a suspect's number, or its "
                           "author with --by");
}

static gboolean note_on(const Giving *giving, const Incident *incident, GError **error)
{
    if (is_repeat(incident, &giving->note))
        return TRUE;
    if (!check_note(giving->store, incident, &giving->note, error))
        return FALSE;
    if (giving->note.action == NOTE_NOT_MINE)
        return disown(giving, incident, error);
    const char *pull = giving->request->pull;
    add_note(giving, incident, anchor_of(incident),
             !pull && incident->culprit ? pull_name(incident->culprit)
                                        : g_strdup(pull ? pull : ""));
    return TRUE;
}

static gboolean note_on_all(const Giving *giving, const GPtrArray *incidents, GError **error)
{
    const Note *note = &giving->note;
    if (giving->author.person &&
        notes_count(giving->store, note->person, note->time - DAY) >= NOTES_A_DAY)
        return error_set(error, ERROR_DATA, "one person can give at most %d notes in a day",
                         NOTES_A_DAY);
    g_autoptr(GError) first = NULL;
    EACH (const Incident, incident, incidents)
        if (note_on(giving, incident, first ? NULL : &first))
            g_ptr_array_add(giving->noted, g_strdup(incident->id));
    return giving->noted->len || error_propagate(error, g_steal_pointer(&first));
}

static gboolean undo(const Giving *giving, const GPtrArray *incidents, GError **error)
{
    const Note *last = NULL;
    const Incident *on = NULL;
    EACH (const Incident, incident, incidents) {
        const Note *note = author_last_note(&giving->author, incident, giving->note.time);
        if (note && (!last || note_compare(note, last) > 0)) {
            last = note;
            on = incident;
        }
    }
    /* A second click on the button must not take back another note. */
    if (giving->note.value && (!last || last->id != giving->note.value))
        return TRUE;
    if (!last)
        return error_set(error, ERROR_DATA, "there is no note by %s on it to take back",
                         giving->author.label);
    notes_undo(giving->store, last->id);
    g_ptr_array_add(giving->noted, g_strdup(on->id));
    return TRUE;
}

static gboolean give(const Giving *giving, GError **error)
{
    const NoteRequest *request = giving->request;
    g_autoptr(GPtrArray) incidents = find_incidents(giving);
    if (!incidents->len) {
        g_autofree char *pull = request->pull ? phrase_pull_name(request->pull) : NULL;
        return pull
                   ? error_set(error, ERROR_NO_INPUT, "no failure is held against %s", pull)
                   : error_set(error, ERROR_NO_INPUT, "there is no incident %s", request->incident);
    }
    return (giving->note.action == NOTE_UNDO ? undo : note_on_all)(giving, incidents, error);
}

GPtrArray *give_note(const Context *context, const NoteRequest *request, GError **error)
{
    Store *store = context->store;
    if (!incidents_update(context, error))
        return NULL;
    store_begin(store);
    g_auto(NoteAuthor) author =
        request->reader ? author_by_subscription(store, request->reader, request->sender)
                        : author_by_name(request->name);
    g_autoptr(Selection) selection =
        selection_new(store, &WINDOW_ALL, load_as_of(context, &WINDOW_ALL));
    g_autoptr(GPtrArray) noted = list_new(g_free);
    Note note = {
        notes_new_id(store), request->statement.action, request->statement.value, request->time,
        author.key,          .by = author.label};
    GError *refusal = NULL;
    give(&(Giving){store, request, author, note, selection, noted}, &refusal);
    if (!store_commit(store, error)) {
        g_clear_error(&refusal);
        return NULL;
    }
    return error_propagate(error, refusal) && incidents_update(context, error)
               ? g_steal_pointer(&noted)
               : NULL;
}

gboolean give_is_disputed(const Context *context, const GPtrArray *ids, const Statement *statement)
{
    g_autoptr(Selection) selection =
        selection_new(context->store, &WINDOW_ALL, load_as_of(context, &WINDOW_ALL));
    EACH (const char, id, ids) {
        g_autofree char *present = incidents_find(context->store, id);
        const Incident *incident = selection_incident(selection, present);
        const Note *last = NULL;
        for (guint i = 0; incident && i < incident->notes->len; i++) {
            const Note *note = incident->notes->pdata[i];
            if (note->action == statement->action && note->value == statement->value)
                last = note;
        }
        if (last && !incident_follows_note(incident, last))
            return TRUE;
    }
    return FALSE;
}

gboolean give_is_refusal(const GError *error)
{
    return error->code == ERROR_NO_INPUT || error->code == ERROR_DATA;
}

/* There is nobody to tell of a refusal. The report or the commit that it lacks may yet come. */
static gboolean give_comment(const Context *context, const CommentNote *comment, GError **error)
{
    g_autofree char *pull = pull_name_of(NULL, comment->pr);
    g_autoptr(GError) fault = NULL;
    NoteRequest request = {comment->statement, comment->time, .pull = pull, .name = comment->login};
    g_autoptr(GPtrArray) noted G_GNUC_UNUSED = give_note(context, &request, &fault);
    if (fault && !give_is_refusal(fault))
        return error_propagate(error, g_steal_pointer(&fault));
    if (fault)
        g_info("no note from %s on %s: %s", comment->login, pull, fault->message);
    if (!fault || fault->code != ERROR_NO_INPUT)
        notes_finish_comment(context->store, comment);
    return TRUE;
}

gboolean give_waiting_comments(const Context *context, GError **error)
{
    Store *store = context->store;
    if (!incidents_update(context, error))
        return FALSE;
    if (!notes_has_waiting_comment(store))
        return store_check(store, error);
    store_begin(store);
    g_autoptr(GPtrArray) comments = notes_waiting_comments(store, context->now);
    EACH (const CommentNote, comment, comments) {
        if (!give_comment(context, comment, error) || !store_yield(store, error)) {
            store_rollback(store);
            return FALSE;
        }
    }
    return store_commit(store, error);
}
