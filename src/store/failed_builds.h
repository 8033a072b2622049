/* The failed builds of watched builders. One is kept until its log has been read, and after that
 * only if it is a report. A run is a builder's failed builds between two passes. */
#pragma once

#include "model/report.h"
#include "store/store.h"

typedef struct {
    gint64 id;
    gint64 report; /* its serial; 0 if it has none */
    char *builder;
    gint64 number;
    char *url;
    gint64 time;
    char *worker;   /* may be NULL, like projects, problem and step */
    char *projects; /* as in Build */
    gint64 base;    /* as in ReportRange, like position */
    gint64 position;
    gboolean turns_red;
    gboolean is_exception;

    int tries; /* to read its log, that failed */
    gint64 asked;
    char *problem;

    char *step;               /* that failed */
    gboolean has_more_causes; /* its log may show more than are listed */

    int followers;         /* the builds after it that were read and showed nothing new */
    gint64 followed_until; /* when the last of those ended */
    gboolean must_read;    /* a later build showed something new, which may have begun here */
} FailedBuild;

void failed_builds_free(FailedBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FailedBuild, failed_builds_free)

/* Adds an unread build to its builder's run, and sets its id. */
void failed_builds_add(Store *store, FailedBuild *build);

/* These return NULL if there is none. */
FailedBuild *failed_builds_get(Store *store, gint64 id);
FailedBuild *failed_builds_of_report(Store *store, gint64 serial);

/* The unread ones (FailedBuild *): first those that turn a builder red, and then by age. */
GPtrArray *failed_builds_unread(Store *store);

/* Whether an earlier build of its run is unread after fewer than `tries`. */
gboolean failed_builds_follows_unread(Store *store, const FailedBuild *build, int tries);

/* The last unread build after it in its run, or NULL. */
FailedBuild *failed_builds_last_unread(Store *store, const FailedBuild *build);

/* These delete the unread builds of its run before it that are no reports, or set their must_read
 * and its own. */
void failed_builds_skip_to(Store *store, const FailedBuild *build);
void failed_builds_require_to(Store *store, const FailedBuild *build);

/* The earlier reports of its run (FailedBuild *) whose failure had not gone before it. */
GPtrArray *failed_builds_standing(Store *store, const FailedBuild *build);

/* Makes the build its report's, and gives that the recovery which its run has so far. */
void failed_builds_set_report(Store *store, const FailedBuild *build, gint64 now);

void failed_builds_set_problem(Store *store, const FailedBuild *build, const char *problem,
                               gint64 now);

/* Stores `step` and `has_more_causes`, or deletes the build if it is no report. */
void failed_builds_set_read(Store *store, const FailedBuild *build);

/* Makes the build the base of the later ones of its run. */
void failed_builds_set_base(Store *store, const FailedBuild *build);

/* Records that `later` shows a cause of a report again. */
void failed_builds_add_repeat(Store *store, gint64 serial, const char *id,
                              const FailedBuild *later);

void failed_builds_add_follower(Store *store, const FailedBuild *build, const FailedBuild *later);

/* Records that `later` no longer shows the failure of `build`. */
void failed_builds_set_gone(Store *store, const FailedBuild *build, const FailedBuild *later);

/* Ends a builder's run with a pass at `position`, which came right after build `last_failed`. */
void failed_builds_end_run(Store *store, const char *builder, const Recovery *pass, gint64 position,
                           gint64 last_failed);

/* Ends the run of a builder that no longer exists. */
void failed_builds_abandon_run(Store *store, const char *builder);

/* Records that the builder is red at `now`, for the reports last seen red before `stale`. `url`
 * is that of its newest failed build. */
void failed_builds_confirm_red(Store *store, const char *builder, const char *url, gint64 now,
                               gint64 stale);

/* Gives up the logs that have been unreadable for builds from before `horizon`. */
void failed_builds_give_up(Store *store, gint64 horizon);
