/* Deletes what nobody needs any more. */
#pragma once

#include "config/config.h"
#include "store/store.h"

/* Always forgets old deliveries and people who have left. With a `retention` it also deletes old
 * reports, except those of an open or red breakage and those that a recipient who takes mail has
 * yet to get, and the facts that only they needed. Returns how many reports went. Does its work at
 * most once a day. */
int prune_store(Store *store, const Config *config, gint64 now);

/* The time before which that retention keeps no report. */
gint64 prune_horizon(Store *store, gint64 retention, gint64 now);
