/* Makes the alerts that are due. */
#pragma once

#include "store/context.h"

/* Puts alerts and follow-ups into the outbox, each in the transaction that records it. If nothing
 * has been stored since the last call, this reads one row. */
gboolean alerts_build_due(const Context *context, GError **error);
