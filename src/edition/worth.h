/* Decides whether an edition is worth a mail, given what its reader's alerts have told. */
#pragma once

#include "edition/contents.h"

/* Also sets `was_alerted` in its topics. */
gboolean worth_is_edition_due(Store *store, Contents *contents, const Recipient *recipient);
