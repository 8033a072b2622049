/* Recognises mail that a program sent, which must never be answered (RFC 3834). */
#pragma once

#include "mail/headers.h"

/* Whether the mail is a bounce, an auto-reply, list mail, spam, or one of our own. */
gboolean auto_reply_is_automatic(const Headers *headers);

/* Whether a program or a list reads this address, going by its name. */
gboolean auto_reply_is_robot_address(const char *address);
