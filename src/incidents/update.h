/* Keeps the derived tables up to date. It is their only writer, and the only caller of judge/. */
#pragma once

#include "store/context.h"

/* Judges whatever is dirty, in short transactions, so that other writers get their turn and a kill
 * loses little. A store that cannot be written is first switched to a copy. */
gboolean incidents_update(const Context *context, GError **error);

/* Updates, and then begins a read-only transaction in which nothing is dirty. */
gboolean incidents_begin_reading(const Context *context, GError **error);
