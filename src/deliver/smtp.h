/* Delivery by SMTP through libcurl: one recipient at a time. It reuses the connection. */
#pragma once

#include "config/config.h"
#include "deliver/transfer.h"

typedef struct Smtp Smtp;

/* Reads the secret, but does not connect yet. */
Smtp *smtp_open(const Config *config, GError **error);
void smtp_close(Smtp *smtp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Smtp, smtp_close)

/* Fails with a SEND_ERROR. */
gboolean smtp_send(Smtp *smtp, const Transfer *transfer, GError **error);

/* Connects and logs in, and sends nothing. Fails with ERROR_DENIED or ERROR_TEMPORARY. */
gboolean smtp_check(Smtp *smtp, GError **error);
