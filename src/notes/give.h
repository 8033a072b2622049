/* Accepts or refuses a note, whichever way it came. docs/notes.md gives the rules. */
#pragma once

#include "model/note.h"
#include "model/recipient.h"
#include "store/context.h"

typedef struct {
    Statement statement; /* for NOTE_UNDO, a `value` is the id of the note */
    gint64 time;

    /* At least one of these is set. With both, the PR counts unless the note is about the failure
     * alone, as "flake" and "issue" are. */
    const char *incident; /* a present or former id */
    const char *pull;     /* a pull_name, which stands for its open breakages */

    /* Who gives it. With neither, it is the operator, who speaks for anyone. */
    const char *name;        /* a login, or whatever the operator has typed */
    const Recipient *reader; /* a subscriber who has shown a token */
    const char *sender;      /* the address that the reader's reply came from; may be NULL */
} NoteRequest;

/* Stores the note and judges what it changes. A repeated note succeeds and changes nothing.
 * Returns the ids (char *) of the incidents that it is on. A refusal is ERROR_NO_INPUT or
 * ERROR_DATA, and its message is for whoever gave the note. */
GPtrArray *give_note(const Context *context, const NoteRequest *request, GError **error);

/* Whether the evidence overrules the statement on any of the incidents that give_note returned. */
gboolean give_is_disputed(const Context *context, const GPtrArray *ids, const Statement *statement);

gboolean give_is_refusal(const GError *error);

/* Judges all that is stored, and then gives the notes that wait in comments on PRs. */
gboolean give_waiting_comments(const Context *context, GError **error);
