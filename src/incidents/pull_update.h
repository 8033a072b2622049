/* Works out what is known of a PR, and keeps that in `pulls` and `links`. */
#pragma once

#include "incidents/records.h"

/* Returns the PR with this pull_name, with its merge and the commits that revert, reland or fix it.
 * It gets a row, which is kept up to date from then on. */
const Pull *pull_get(Records *records, const char *name);

/* These work off a mark. */
void pull_update(Records *records, const char *name);

/* Gives a row to each PR that the commit may revert, whether or not a build was reported on it. */
void pull_update_reverted(Records *records, const char *sha);
