/* Reads subscribers' commands and bounces from the command mailbox. */
#pragma once

#include "store/context.h"

/* The step of `run`; does nothing unless a mailbox is configured. Replies go into the outbox. */
gboolean self_service_read_mailbox(const Context *context, GError **error);
