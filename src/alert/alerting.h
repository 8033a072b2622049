/* Makes the alerts that are due. */
#pragma once

#include "store/context.h"

/* Puts alerts and follow-ups into the outbox, each in the transaction that records it, and takes
 * out those that are no longer true. If nothing has been stored since the last call, this reads
 * three rows. */
gboolean alerting_build_due(const Context *context, GError **error);

/* After a migration, records all that is true as known to the readers, so that the upgrade mails
 * nobody. Call it before any new evidence is stored. */
gboolean alerting_adopt(const Context *context, GError **error);
