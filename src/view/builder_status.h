/* Where a watched builder stands now. Every table and page takes its status and words from here. */
#pragma once

#include "base/json.h"
#include "view/phrase.h"

/* What was read longer ago than this does not tell the present. */
#define BUILDER_STATUS_CURRENT DAY

typedef struct {
    const Config *config;
    Store *store;
    TimeFormat clock;
    gint64 polled; /* when Buildbot was last read to the end; 0 if never */
    gint64 now;
} StatusContext;

StatusContext builder_status_context(const View *view);

/* Whether the last poll is too old to call any builder green. */
gboolean builder_status_is_outdated(const StatusContext *context);

/* `state` may be NULL. */
gboolean builder_status_is_watched(const Config *config, const BuilderState *state);

/* Reads those that are watched, as BuilderState *. */
GPtrArray *builder_status_all_watched(const Config *config, Store *store);

/* Unknown also if the last poll is too old. */
BuilderStatus builder_status_of(const StatusContext *context, const BuilderState *state);

/* Why its last build may not show its present state, as a clause; NULL if there is no reason. */
char *builder_status_doubt(const StatusContext *context, const BuilderState *state);

/* "12 of 199 builders are red, 9 of them waiting for a fix that has landed."
 * `builders` holds watched BuilderState *. NULL if there are none. */
char *builder_status_count(const StatusContext *context, const GPtrArray *builders);

/* "Green now.", "Still red." or "Unknown: it has never built.", for a watched builder. */
char *builder_status_brief(const StatusContext *context, const BuilderState *state);

/* Sets "watched" and "status", and for a watched builder "red_now", "red_since", "last_green" and
 * the sentences "standing". `state` may be NULL. */
void builder_status_put(cJSON *object, const StatusContext *context, const BuilderState *state);
