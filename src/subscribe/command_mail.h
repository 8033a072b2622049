/* Parses a mail to the command mailbox. It does no I/O and verifies nothing. */
#pragma once

#include "mail/bounce.h"
#include "model/note.h"
#include "subscribe/command_parser.h"

/* Of a longer mail, only the start is read. */
#define COMMAND_MAIL_BYTES ((gsize)256 * 1024)

typedef struct {
    char *key;        /* the same for each delivery of one mail */
    gint64 time;      /* 0 if unknown */
    char *sender;     /* NULL unless From holds one usable address */
    char *message_id; /* with its angle brackets; may be NULL */
    gboolean automatic;
    Bounce *bounce; /* NULL unless it is a delivery or feedback report */
    MailCommands *commands;
    GPtrArray *typed_tokens; /* char *: in the subject and the commands */
    GPtrArray *tokens;       /* char *: those, then any in quotations and links */
    char *one_click_token;   /* if the subject is just what List-Unsubscribe asks for */

    gboolean is_note; /* its first line is one, and `statement` is what that says */
    Statement statement;
    GPtrArray *references; /* char *: the Message-IDs that it answers, its parent first */
    char *note_token;      /* if it quotes the link for notes on exactly one incident */
} CommandMail;

/* Never fails. */
CommandMail *command_mail_parse(const char *bytes, gsize length);
void command_mail_free(CommandMail *mail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandMail, command_mail_free)
