/* A build with its steps, and where a builder stands. A position is a commit's place on the branch,
 * as model/branch_commit.h describes it; 0 is unknown. */
#pragma once

#include "model/report.h"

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

/* As much of a cause as it takes to look for it in other builds. */
typedef struct {
    char *id;
    char *test;        /* may be NULL */
    gboolean is_vague; /* it says no more than that its step failed */
} Symptom;

/* What a failed step's log shows. Builds that fail alike share one. */
typedef struct {
    gint64 key;
    GPtrArray *symptoms; /* Symptom *; never empty */
    gboolean is_cut;     /* it was too large to read whole */
    gboolean has_more;   /* it may show more causes than are listed */
    gboolean ran_tests;  /* only tests failed, so the step ran to its end */
    GBytes *text;        /* what is kept of a log that has yet to be stored; otherwise NULL */
} StepLog;

StepLog *build_log_new(void);
void build_log_free(StepLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepLog, build_log_free)
gboolean build_log_shows_why(const StepLog *log);

typedef struct {
    char *name; /* empty for what stands for a failure that no step has */
    int result;
    StepLog *log;      /* NULL unless it failed and was read */
    char *log_page;    /* that log's page, below the build's; may be empty */
    char *fingerprint; /* a later log with the same need not be read; may be empty */
} Step;

Step *build_step_new(const char *name, int result);

/* The numbers of the next three enums are stored. */

typedef enum {
    BUILD_OF_BRANCH,
    BUILD_OF_OTHER_REPOSITORY,
    BUILD_VOID, /* forced, skipped, retried, cancelled, of another branch or of an older commit */
} BuildKind;

typedef enum {
    STEPS_UNREAD,
    STEPS_READ,
    STEPS_BUILT_NOTHING, /* it passed, but stopped at its checkout */
} StepsState;

/* Why a build should be read, the most urgent first. */
typedef enum {
    NEED_NONE,
    NEED_RED_NOW,     /* it is its builder's last, and failed */
    NEED_BOUND,       /* a cause may begin or end with it */
    NEED_GREEN_NOW,   /* it is its builder's last, and passed */
    NEED_RED_RUN,     /* it failed, and its builder has not passed since */
    NEED_PAST,        /* it failed */
    NEED_STILL_GREEN, /* as NEED_GREEN_NOW, but it would only renew a recent green commit */
} Need;

typedef struct {
    gint64 id; /* Buildbot's, like the next */
    gint64 builder_id;
    gint64 number;
    gint64 started;
    gint64 ended; /* 0 while it runs */
    int result;
    BuildKind kind;
    gint64 position;
    char *revision; /* may be NULL, like the next three */
    char *worker;
    char *projects;  /* those whose commits its scheduler builds, with commas; not stored */
    char *checkouts; /* a line "SHA STEP" for each other repository; NULL until they are read */
    StepsState steps_state;
    GPtrArray *steps; /* Step *; of a pass they are not kept */
    Need need;
    int tries; /* to read it, that failed */

    /* These are set for a builder's timeline. */
    gboolean is_placed; /* it has ended, and its place on the branch is known */
    Report *report;     /* may be NULL */
} Build;

Build *build_new(void);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

gboolean build_is_pass(int result);
gboolean build_is_failure(int result);

/* Whether a build of a timeline says anything about the branch. */
gboolean build_counts(const Build *build);

/* NULL if it has none of that name. `name` may be NULL. */
const Step *build_step(const Build *build, const char *name);

/* Why it is not known whether a builder passes. The numbers are stored. */
typedef enum {
    DOUBT_NONE,
    DOUBT_NEVER_BUILT,
    DOUBT_UNREAD,   /* its last pass may have built nothing */
    DOUBT_UNPLACED, /* its passes are of no known commit of the branch */
    DOUBT_OFFLINE,  /* its workers have been, for an hour */
    DOUBT_LAGGING,  /* commits have waited for over a day, and three times as long as usual */
} Doubt;

typedef enum { STATUS_GREEN, STATUS_RED, STATUS_UNKNOWN } BuilderStatus;

typedef struct {
    gint64 key;
    char *name;
    gint64 id;       /* Buildbot's; -1 if it does not list the builder */
    GPtrArray *tags; /* char * */
    char *projects;  /* as in its last build; may be NULL, like the next */
    char *cmake;     /* the command that configures its build */
    gint64 cmake_read;
    gint64 watched_since; /* its builds from then on give reports; 0 if it is not watched */
    gint64 changed_since; /* its timeline must be followed again from then on; or 0 */
    gint64 looked;        /* when its builds were last listed */
    gint64 offline_since; /* 0 while a worker is connected */

    /* These follow from its builds. */
    gint64 ended;         /* of the last one that counts; 0 if none does */
    gint64 position;      /* of the last one that built a commit of the branch */
    gint64 red_since;     /* 0 unless it is red */
    char *green_revision; /* of the last one that really passed; NULL if none was seen */
    gint64 green_time;
    Doubt last_doubt; /* what they leave open */
    Doubt doubt;      /* the same, or what is wrong with its workers or its pace */
    gint64 doubt_since;
} BuilderState;

void build_state_free(BuilderState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BuilderState, build_state_free)

BuilderStatus build_status(const BuilderState *state);

/* Whether `watch`, the setting, names this builder. `watch` may be NULL. */
gboolean build_is_watched(const char *watch, const char *builder);
