/* Adds up what the incidents say of the watched builders. */
#pragma once

#include "store/history.h"

/* The spans (Span) of positions at which a breakage may be present, for the breakages that were
 * seen from `since` on. `sound` maps the name of each builder that counts to the position of its
 * last sound build. */
GArray *standing_broken_spans(Store *store, GHashTable *sound, gint64 since);

/* The names (char *) of the red builders all of whose failures a commit has closed. */
GPtrArray *standing_awaiting_fix(Store *store);

/* The names of the builders that a breakage with this culprit, a pull_name, has failed. */
GPtrArray *standing_broken_by(Store *store, const char *pull);

/* How many builds of one builder an incident failed, by its reports from `since` to before `until`.
 */
int standing_count_failed(Store *store, const char *incident, const char *builder, gint64 since,
                          gint64 until);
