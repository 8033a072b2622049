/* Turns a view into a mail that fits a size. */
#pragma once

#include "deliver/compose.h"
#include "store/context.h"
#include "view/digest_model.h"

/* Drops detail, the least urgent first, until the mail has at most `budget` bytes. The subject,
 * text and HTML of `draft` are filled in here. A subscriber's mail keeps the PRs' numbers longest.
 */
char *size_limit_compose(const Context *context, const View *view, const Draft *draft,
                         MailFormat format, gsize budget, GError **error);
