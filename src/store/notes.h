/* People's notes, and the comments that wait to become notes. */
#pragma once

#include "model/incident.h"
#include "model/pull_event.h"
#include "store/store.h"

/* These leave out the notes that were undone. */
void notes_read_of_report(Store *store, gint64 serial, GPtrArray *notes);
void notes_read_of_incident(Store *store, Incident *incident);

/* An id that no stored note has. */
gint64 notes_new_id(Store *store);

/* Ties a note to its cause in `report`. Both of these mark what has to be judged again. */
void notes_add(Store *store, const Note *note, const Report *report);
void notes_undo(Store *store, gint64 id);

/* How many a person has given from `since` on, with those that were undone. */
int notes_count(Store *store, const char *person, gint64 since);

/* The ids (char *) of the incidents that this change is held to be the cause of, or was until a
 * note cleared it. `with_noise` adds the flakes and the machine trouble that hit it. */
GPtrArray *notes_incidents_of(Store *store, const char *pull, gboolean with_noise);

/* The ids of the other breakages that have the incident's culprit and show in its lead report. Its
 * card only counts them. */
GPtrArray *notes_further_incidents(Store *store, const char *incident);

/* A line of a comment on one of the project's PRs. */
typedef struct {
    gint64 time;
    int pr;
    char *login;
    int position;
    Statement statement;
} CommentNote;

void notes_add_comment(Store *store, const PullEvent *comment, gint64 time);

/* Returns the waiting CommentNote * of people who have authored or merged a stored commit, by time.
 * Those that were first tried over a day before `now` wait no longer. */
GPtrArray *notes_waiting_comments(Store *store, gint64 now);
gboolean notes_has_waiting_comment(Store *store);
void notes_finish_comment(Store *store, const CommentNote *comment);
