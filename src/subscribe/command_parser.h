/* Parses the commands in a mail's subject and first lines. It does no I/O. */
#pragma once

#include "subscribe/change.h"

typedef struct {
    GPtrArray *changes;   /* Change * */
    GPtrArray *addresses; /* char *: those that the commands name as the subscriber */
    gboolean show;
    gboolean help;
    gboolean confirms;  /* the mail says "confirm" or "yes" */
    gboolean declines;  /* "no", "I did not ask for this" */
    char *problem;      /* with the first command that could not be read, or NULL */
    char *bare_problem; /* the same with at most one of the writer's words, and no link */
} MailCommands;

/* `subject` and `lines` (char *) come from mail/unquoted_text.h. The subject is ignored if the
 * lines repeat it in more detail, or if the mail is a reply and the lines hold a command. */
MailCommands *mail_commands_parse(const char *subject, const GPtrArray *lines);
void mail_commands_free(MailCommands *commands);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MailCommands, mail_commands_free)

/* Whether there is anything to do or to answer, apart from confirming. */
gboolean mail_commands_any(const MailCommands *commands);
