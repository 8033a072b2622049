/* Acts on one mail from the command mailbox. */
#pragma once

#include "subscribe/command_mail.h"
#include "subscribe/subscriptions.h"

/* Applies commands that come with a valid token, asks to confirm the others, and suspends addresses
 * that bounced. A mail is handled only once. The caller holds the transaction. Fails only if a
 * template or the store does. */
gboolean mail_handler_handle(const Context *context, const CommandMail *mail, GError **error);
