/* A build as Buildbot's API gives it, and where a builder stands after its builds. A position is
 * a commit's place on the branch, as model/branch_commit.h describes it; 0 is unknown. */
#pragma once

#include <glib.h>

/* Buildbot's codes for how a build or a step ended. */
enum {
    RESULT_RUNNING = -1,
    RESULT_SUCCESS,
    RESULT_WARNINGS,
    RESULT_FAILURE,
    RESULT_SKIPPED,
    RESULT_EXCEPTION,
    RESULT_RETRY,
    RESULT_CANCELLED,
};

typedef struct {
    gint64 id;
    gint64 builder_id;
    gint64 number;
    gint64 started;
    gint64 ended; /* 0 while it runs */
    int result;
    /* It says nothing about the branch: it was forced, skipped, retried or cancelled, or is of
     * another branch. */
    gboolean is_void;
    char *revision; /* may be NULL, like the next two */
    char *projects; /* those whose commits its scheduler builds, with commas */
    char *worker;
} Build;

void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

gboolean build_has_passed(const Build *build);

typedef struct {
    char *name;
    gint64 number; /* of the last build that was looked at, and when that started */
    gint64 started;

    gint64 ended; /* of the last build that counted; 0 if none has */
    gint64 position;
    gint64 base;        /* of the last build that got as far as running its tests */
    gint64 red_since;   /* 0 unless it is red */
    gint64 last_failed; /* a build's number */

    char *green_revision; /* of the last build that passed; NULL if none was seen */
    gint64 green_time;
    gint64 green_duration;
} BuilderState;

void build_state_free(BuilderState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BuilderState, build_state_free)

/* Whether `watch`, the setting, names this builder. `watch` may be NULL. */
gboolean build_is_watched(const char *watch, const char *builder);
