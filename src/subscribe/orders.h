/* The commands in a mail's subject and first lines. No I/O. */
#pragma once

#include "model/change.h"

typedef struct {
    GPtrArray *changes;   /* Change * */
    GPtrArray *addresses; /* char *: those that the commands name as the subscriber */
    gboolean show;
    gboolean help;
    gboolean confirms; /* in so many words */
    gboolean declines; /* "no", "I did not ask for this" */
    char *problem;     /* with the first command that could not be read, or NULL */
} Orders;

/* `subject` and `lines` (char *) are as mail/own_words.h gives them. The subject counts unless the
 * lines say the same in more detail, or it is a reply's and they hold a command. */
Orders *orders_read(const char *subject, const GPtrArray *lines);
void orders_free(Orders *orders);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Orders, orders_free)

/* Whether there is anything to do or to answer, apart from confirming. */
gboolean orders_any(const Orders *orders);
