/* Turns a view into a mail that fits a size. */
#pragma once

#include "edition/envelope.h"

/* Drops detail, the least urgent first, until the mail has at most `budget` bytes. The model of
 * `content` comes from view_model, and is left filled as the mail shows it. A subscriber's mail
 * keeps the PRs' numbers longest. */
ComposedMail *size_limit_fit(const Envelope *envelope, const View *view, const MailContent *content,
                             gsize budget, GError **error);
