/* The commands in a mail's subject and first lines. No I/O. */
#pragma once

#include "subscribe/change.h"

typedef struct {
    GPtrArray *changes;   /* Change * */
    GPtrArray *addresses; /* char *: those that the commands name as the subscriber */
    gboolean show;
    gboolean help;
    gboolean confirms; /* in so many words */
    gboolean declines; /* "no", "I did not ask for this" */
    char *problem;     /* with the first command that could not be read, or NULL */
} MailCommands;

/* `subject` and `lines` (char *) are as mail/own_words.h gives them. The subject counts unless the
 * lines say the same in more detail, or it is a reply's and they hold a command. */
MailCommands *mail_commands_parse(const char *subject, const GPtrArray *lines);
void mail_commands_free(MailCommands *commands);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MailCommands, mail_commands_free)

/* Whether there is anything to do or to answer, apart from confirming. */
gboolean mail_commands_any(const MailCommands *commands);
