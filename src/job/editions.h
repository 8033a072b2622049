/* Makes the editions that are due. */
#pragma once

#include "job/job.h"

/* Makes the configured list a recipient. The first call fixes its floor. */
gboolean editions_keep_list(const Job *job, GError **error);

/* Puts them into the outbox. Reports are loaded and judged once for each cut-off, however many
 * recipients share it. While a source is failing, editions are held for up to a day. */
gboolean editions_make_due(const Job *job, GError **error);
