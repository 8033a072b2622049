/* Tells mail that a program sent, which must never be answered (RFC 3834). */
#pragma once

#include "mail/head.h"

/* A bounce, an auto-reply, list mail, spam, or one of our own. */
gboolean automatic_mail(const Head *head);

/* Whether a program or a list reads this address, going by its name. */
gboolean automatic_address(const char *address);
