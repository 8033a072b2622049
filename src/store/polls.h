/* Stores what to ask Buildbot about each report, and its answers. */
#pragma once

#include "model/report.h"
#include "store/store.h"

typedef enum { TOPIC_RECOVERY, TOPIC_LOG } PollTopic;

typedef enum {
    POLL_NEW,
    POLL_ANSWERED, /* but the answer may still change */
    POLL_FAILED,
    POLL_CLOSED,
} PollState;

typedef struct {
    gint64 serial; /* the report's, like the next four */
    char *builder;
    gint64 number;
    char *url;
    gint64 time;
    gboolean was_watched; /* watching has seen its build */

    PollTopic topic;
    PollState state;
    gint64 asked;  /* when, unless it is new */
    int skips;     /* runs since then whose budget did not reach it */
    char *problem; /* why its answer is overdue; NULL if it is not */

    /* Of a recovery: where to read on. */
    gint64 seen;           /* every build up to this one has ended, and none has passed */
    gboolean failed_again; /* one of those failed */
} Poll;

/* Returns the polls (Poll *) that are not closed, for the reports of `master` from `since` on,
 * newest first. A log is polled only while the report's cause is unknown. An older report's
 * recovery is polled while it is red. */
GPtrArray *polls_open(Store *store, const char *master, gint64 since);

void polls_save(Store *store, const Poll *poll);

/* Red never replaces green. */
void polls_put_recovery(Store *store, gint64 serial, const Recovery *recovery);

/* Makes a red recovery unknown again. */
void polls_forget_red(Store *store, gint64 serial);

void polls_put_log(Store *store, gint64 serial, const char *url, GBytes *log);

/* A time during which Buildbot is not polled. */
typedef struct {
    gint64 since;
    gint64 length;
    char *problem;
} Pause;

void polls_pause_clear(Pause *pause);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pause, polls_pause_clear)

/* Returns the last pause if it was stored under this name, and otherwise one of length 0. */
Pause polls_pause(Store *store, const char *server);
void polls_put_pause(Store *store, const char *server, gint64 since, gint64 length,
                     const char *problem);
