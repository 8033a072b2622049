/* Keeps what each report says of the commits that may end a flake. See judge/flake_end.h. */
#pragma once

#include "model/incident.h"
#include "store/store.h"

/* Returns the FlakeEnd that hold for the cause, by time. */
GArray *flake_ends_get(Store *store, const char *cause);

/* `seen` is the time of the reports that vote. */
void flake_ends_remove_votes(Store *store, const char *cause, gint64 seen);
void flake_ends_add_votes(Store *store, const char *cause, gint64 seen, const GArray *votes);
