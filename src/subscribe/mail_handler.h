/* Acts on one mail from the command mailbox. */
#pragma once

#include "subscribe/command_mail.h"
#include "subscribe/subscriptions.h"

/* Applies what a token proves, asks to confirm the rest, and suspends what has bounced. A mail
 * that has been acted on before changes nothing. The caller holds the transaction. Fails only if a
 * template or the store does. */
gboolean mail_handler_handle(const Context *context, const CommandMail *mail, GError **error);
