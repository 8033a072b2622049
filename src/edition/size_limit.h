/* Turns a view into a mail that fits a size. */
#pragma once

#include "edition/envelope.h"
#include "view/view.h"

/* The most bytes that an edition to this recipient may have. */
gsize size_limit_of(const Config *config, const Recipient *recipient);

/* Drops detail, the least urgent first, until the mail fits. The model of `content` comes from
 * view_model, and is left filled as the mail shows it. A subscriber's mail keeps the PRs' numbers
 * longest. */
ComposedMail *size_limit_fit(const Context *context, const Recipient *recipient, const View *view,
                             const MailContent *content, GError **error);
