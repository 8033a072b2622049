/* The unattended jobs. The caller holds the store's lock. A step that fails does not stop the
 * later ones: the first failure is returned, and the others are logged. */
#pragma once

#include "store/context.h"

/* Retries the outbox (with `at_once`, without waiting out the back-off), then makes the editions
 * that are due and sends them. */
gboolean run_send(const Context *context, gboolean at_once, GError **error);

/* Fetches, then does whatever else is configured. */
gboolean run_all(const Context *context, GError **error);

/* Puts the due alerts and editions into the outbox. A fault in one kind does not stop the other. */
gboolean run_build_due(const Context *context, GError **error);
