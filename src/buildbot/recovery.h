/* Reads a builder's later builds, for the first one that passed. */
#pragma once

#include "buildbot/api.h"
#include "store/polls.h"

/* The search for one report's recovery. Start it with only `poll` set. */
typedef struct {
    Poll *poll;        /* its `seen` and `failed_again` advance */
    Recovery recovery; /* the state stays unknown if Buildbot has no such build */
    gboolean ended;    /* `recovery` is today's answer */
    gboolean final;    /* and no later one can differ */

    gint64 last_read;   /* the number of the last build that was looked at */
    gint64 last_failed; /* 0 while Buildbot has shown neither the report's build nor a later one */
    gboolean blocked;   /* by a build that is still running */
} RecoverySearch;

void recovery_search_free(RecoverySearch *search);

/* Runs all `searches` (RecoverySearch *), which must be for one builder, with as few requests as
 * possible. Fails like api_list; the searches that have ended are still valid then. */
gboolean recovery_find(Api *api, gint64 builder_id, GPtrArray *searches, gint64 now,
                       GError **error);
