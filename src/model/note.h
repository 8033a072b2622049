/* What a person says of an incident. docs/developers.md describes the actions. */
#pragma once

#include "base/moment.h"

#define NOTE_CLAIM_LASTS DAY

/* The numbers are stored. */
typedef enum {
    NOTE_CLAIM,
    NOTE_NOT_MINE,
    NOTE_CAUSED_BY,
    NOTE_FLAKE,
    NOTE_FIXED_BY,
    NOTE_ISSUE,
    NOTE_UNDO,
} NoteAction;

extern const char *const note_action_names[];

/* All that a note can say. It has no text, so it cannot carry a stranger's words. */
typedef struct {
    NoteAction action;
    int value; /* the number of a PR or an issue, or 0 */
} Statement;

/* TRUE if the whole line is a note, in any of its spellings. */
gboolean note_parse(const char *line, Statement *statement);

/* A note as it is tied to one cause of one report. */
typedef struct {
    gint64 id; /* rises; the same wherever one note is tied */
    NoteAction action;
    int value;
    gint64 time;
    char *person; /* a login in lower case, or else a name or an address; never shown */
    char *by;     /* what is shown */
    char *pull;   /* the pull_name of the change that it was said of, or "" */
    char *cause;
} Note;

void note_free(Note *note);

/* By time. */
int note_compare(gconstpointer a, gconstpointer b);
