/* Delivery through a program that takes mail as sendmail does. */
#pragma once

#include "deliver/transfer.h"

SendResult sendmail_send(const char *command, gint64 timeout, Transfer *transfer);

/* Whether the command's program exists. Fails with ERROR_CONFIG. */
gboolean sendmail_check(const char *command, GError **error);
