/* Each builder's builds, in the order in which they started. `builder` is a BuilderState's key. */
#pragma once

#include "model/build.h"
#include "model/window.h"
#include "store/store.h"

/* Adds a build of the builder with its `builder_id`, or records its end. */
void builds_put(Store *store, const Build *build);

/* Gives a position to the builds whose commit is now among the changes. */
void builds_place(Store *store);

/* Buildbot's ids (gint64) of the running builds up to `last`. */
GArray *builds_running(Store *store, gint64 last);

/* Build *: those from the builder's last pass that ended before `time`, or else all. Unless
 * `by_number`, that pass must have a position. */
GPtrArray *builds_since_pass(Store *store, gint64 builder, gint64 time, gboolean by_number);

/* The nearest earlier build that failed, unless there is a pass between the two; or NULL. With
 * `is_read`, unread ones are passed over. */
Build *builds_failed_before(Store *store, gint64 builder, const Build *build, gboolean is_read);

/* Stores its kind, need, checkouts and steps, whose logs must be stored. */
void builds_update(Store *store, gint64 builder, const Build *build);

/* Returns the most urgent build that is needed and does not wait for a retry, or NULL. `name` may
 * limit that to one builder. Sets *builder_name. */
Build *builds_next_needed(Store *store, const char *name, gint64 now, char **builder_name);

/* Records that it could not be read. */
void builds_set_problem(Store *store, gint64 builder, const Build *build, const char *problem,
                        gint64 retry);

/* Stops waiting for the builds from before `time` that are running or cannot be read. */
void builds_give_up(Store *store, gint64 time);

void builds_drop_need(Store *store, Need need);

/* The needed builds that a reader is missing. */
typedef struct {
    int failures;
    int passes;    /* on which the start or end of a failure rests */
    gint64 retry;  /* of the first that could not be read; 0 if none */
    char *problem; /* of that one; the caller frees it */
} UnreadBuilds;

UnreadBuilds builds_unread(Store *store);

/* The time from the first new commit of a build to its end, over the builder's last few; or 0.
 * It is the median, so that one outage does not count. */
gint64 builds_usual_wait(Store *store, gint64 builder);

/* The scheduled builds that ended in a window. */
typedef struct {
    int all;
    int failed;
    int unplaced; /* those that failed, and are of no known commit of the branch */
    int unread;   /* the other failed ones whose steps were not read */
} BuildCounts;

BuildCounts builds_count(Store *store, gint64 builder, const Window *window);

/* Their `failed` from `since` on, quickly. */
int builds_count_failed(Store *store, gint64 builder, gint64 since);

/* A build is sound if it passed, or ran all its steps and showed only flakes. */

/* The position of the builder's last sound build whose steps were checked; 0 if there is none. */
gint64 builds_last_sound(Store *store, const BuilderState *builder);

/* Whether it has a sound build at a position from `first` to `last`. */
gboolean builds_has_sound(Store *store, const BuilderState *builder, gint64 first, gint64 last);

/* Adds to `spans` (Span) the positions around each failed build from `since` on whose steps were
 * not read. Nothing says that such a failure was no breakage. */
void builds_add_unread_spans(Store *store, const BuilderState *builder, gint64 since,
                             GArray *spans);

/* Deletes all builds from before `horizon`, and the passes from before `pass_horizon` that lie
 * between two others. */
void builds_prune(Store *store, gint64 horizon, gint64 pass_horizon);
