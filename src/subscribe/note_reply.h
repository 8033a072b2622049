/* Takes a reply to an alert for a note. */
#pragma once

#include "store/context.h"
#include "subscribe/command_mail.h"

/* Whether the mail is meant as an answer to an alert. It must be from a person. */
gboolean note_reply_applies(const Context *context, const CommandMail *mail);

/* Gives the note, or else answers why not. */
gboolean note_reply_handle(const Context *context, const CommandMail *mail, GError **error);
