/* Adds up what the incidents say of the watched builders. */
#pragma once

#include "store/history.h"

/* The positions that a failure may reach. This errs on the wide side, whereas view/coverage.c needs
 * the positions at which a breakage is known to be present. */
typedef struct {
    Span span;
    char *incident;      /* the breakage's id; NULL for a failed build that was not read */
    const char *builder; /* of such a build */
} BrokenSpan;

/* The spans (BrokenSpan *) of the failures from `since` on. Of `builders` (BuilderState *), only
 * those in `sound` count. It maps a name to the position of that builder's last sound build. */
GPtrArray *standing_broken_spans(Store *store, const GPtrArray *builders, GHashTable *sound,
                                 gint64 since);

/* The names (char *) of the red builders all of whose failures a commit has closed. */
GPtrArray *standing_awaiting_fix(Store *store);

/* The names of the builders that a breakage with this culprit, a pull_name, has failed. */
GPtrArray *standing_broken_by(Store *store, const char *pull);

/* How many builds of one builder an incident failed, by its reports from `since` to before `until`.
 */
int standing_count_failed(Store *store, const char *incident, const char *builder, gint64 since,
                          gint64 until);
