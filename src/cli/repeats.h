/* Keeps cron from mailing the same fault after every run. */
#pragma once

#include <glib.h>

/* Loads what earlier runs printed, from a file beside the store. The store itself is not used,
 * because it may be what is at fault. */
void repeats_open(const char *store_path, gint64 now);

/* Whether such a message was printed within the last day. If not, it counts as printed now. Always
 * FALSE before repeats_open. */
gboolean repeats_hides(const char *message);

/* Call this when all is well, so that a fault that comes back is printed at once. */
void repeats_forget(void);
