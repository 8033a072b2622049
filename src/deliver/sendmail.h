/* Delivery through a program that takes mail as sendmail does. */
#pragma once

#include "deliver/transfer.h"

/* Fails with a SEND_ERROR. */
gboolean sendmail_send(const char *command, gint64 timeout, const Transfer *transfer,
                       GError **error);

/* Whether the command's program exists. Fails with ERROR_CONFIG. */
gboolean sendmail_check(const char *command, GError **error);
