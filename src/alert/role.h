/* Decides what a reader is to a change or a builder. Only the reader's alert rules count, and
 * docs/alerts.md gives the rules. */
#pragma once

#include "model/recipient.h"
#include "store/alerts.h"
#include "store/selection.h"
#include "view/reverts.h"

/* What the reader is to `change`, as a suspect of a breakage; never ROLE_OWNER. With no change, it
 * is about the one person whom blame mail names. Builders that are tagged `silent` do not count. */
AlertRole role_in_breakage(const Recipient *reader, const Selection *selection,
                           const Incident *incident, const Pull *change);

/* ROLE_NONE also if the reader made the revert. */
AlertRole role_in_revert(const Recipient *reader, const Revert *revert);

/* The set of the reader's own builders among those of `reports` (const Report *), or NULL. */
GHashTable *role_own_builders(const Recipient *reader, const Incident *incident,
                              const GPtrArray *reports);

/* `workers` holds the names (char *) of the builder's workers. */
gboolean role_owns_builder(const Recipient *reader, const char *builder, const GPtrArray *workers);
