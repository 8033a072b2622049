/* Makes the editions that are due. */
#pragma once

#include "store/context.h"

/* Makes the configured list a recipient. The first call fixes its floor. */
gboolean edition_keep_list(const Context *context, GError **error);

/* Puts the due editions into the outbox. Reports are read once for each cut-off, however many
 * recipients share it. While a source is failing, editions are held for up to a day. */
gboolean edition_build_due(const Context *context, GError **error);
