/* Builds the editions of one period. */
#pragma once

#include "edition/contents.h"
#include "store/context.h"

/* Closes the period for each of `recipients` (const Recipient *). If there is anything to say, the
 * same transaction puts the edition into the outbox and records its reports as delivered. No
 * transaction is open while an edition is rendered. Fails if a template or the store does. */
gboolean period_make_editions(const Context *context, const EditionPeriod *period,
                              const GPtrArray *recipients, GError **error);
