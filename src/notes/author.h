/* Works out who gives a note, and how they are shown. No address is ever shown. */
#pragma once

#include "model/incident.h"
#include "model/recipient.h"
#include "store/store.h"

typedef struct {
    char *key;               /* as `person` in a Note */
    char *label;             /* as `by` */
    Person *person;          /* NULL for the operator */
    const Recipient *reader; /* if only their rules say who they are */
} NoteAuthor;

/* `name` is NULL for the operator. */
NoteAuthor author_by_name(const char *name);

/* A subscriber, who may have replied from another address. `sender` may be NULL. */
NoteAuthor author_by_subscription(Store *store, const Recipient *reader, const char *sender);

void author_clear(NoteAuthor *author);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NoteAuthor, author_clear)

/* Whether they wrote, co-wrote or merged the change. */
gboolean author_owns(const NoteAuthor *author, const Pull *change);

/* Their last note on the incident up to a time, which "undo" takes back; or NULL. */
const Note *author_last_note(const NoteAuthor *author, const Incident *incident, gint64 until);
