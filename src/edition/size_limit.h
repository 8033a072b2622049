/* Turns a view into a mail that fits a size. */
#pragma once

#include "deliver/compose.h"
#include "store/context.h"
#include "view/view.h"

/* Gives up detail, the least urgent first, until the mail has at most `budget` bytes. `draft`
 * needs no subject, text or html. A subscriber's mail keeps the number of every PR as long as
 * it can. */
char *size_limit_compose(const Context *context, const View *view, const Draft *draft,
                         MailFormat format, gsize budget, GError **error);
