/* Takes a reply to an alert for a note. */
#pragma once

#include "store/context.h"
#include "subscribe/command_mail.h"

typedef struct NoteReply NoteReply;

/* Returns NULL unless the mail is meant as an answer to an alert. It must be from a person, and
 * outlive the result. */
NoteReply *note_reply_find(const Context *context, const CommandMail *mail);
void note_reply_free(NoteReply *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NoteReply, note_reply_free)

/* Gives the note, or else answers why not. */
gboolean note_reply_handle(const Context *context, const NoteReply *answer, GError **error);
