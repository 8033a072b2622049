/* One failed build, whether mails or Buildbot's API told of it. Its master, builder and number
 * identify it, until Buildbot is reset and uses the number again. */
#pragma once

#include "base/moment.h"
#include "model/branch_commit.h"
#include "model/cause.h"
#include "model/note.h"
#include "model/person.h"

/* The numbers are stored. */
typedef enum { RECOVERY_UNKNOWN, RECOVERY_RED, RECOVERY_GREEN } RecoveryState;

/* Whether a cause is still present on its builder. */
typedef struct {
    RecoveryState state;
    char *url;            /* green: the first later build without it; red: the newest failed one */
    gint64 time;          /* green: when that build ended; red: when we last looked */
    gboolean next_passed; /* the build without it was the very next one */
} Recovery;

/* A build of more commits than this gets no suspects. */
#define REPORT_RANGE_MAX 2000

/* From a build's end to its report, at most. */
#define REPORT_DELAY_MAX DAY

#define EPISODE_IS_FINAL (-1)

/* One cause of a report on its builder, from its last absence to its next. Positions are those of
 * model/branch_commit.h, and 0 if unknown. */
typedef struct {
    char *cause;          /* its id */
    gint64 base;          /* of its last absence */
    char *other_checkout; /* the step whose other repository has changed since; may be NULL */
    int repeats;          /* the later builds that showed it */
    gint64 last_position; /* of the last of them */
    Recovery recovery;
    gint64 green_position; /* of its next absence */
    gint64 listed_until;   /* each build up to this number is stored and has ended; or
                              EPISODE_IS_FINAL */

    /* These are filled when a watched report is loaded as evidence. */
    gint64 since;       /* the time of the first commit after `base` */
    GPtrArray *commits; /* const BranchCommit *, oldest first: those that concern the builder */
} Episode;

Episode *report_episode_new(const char *cause);
void report_episode_free(Episode *episode);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Episode, report_episode_free)

typedef struct {
    gint64 serial; /* rises in the order of storing; 0 if not stored */
    char *master;  /* as report_master gives it */
    char *builder;
    gint64 number;

    char *url;
    char *worker;  /* may be NULL, like project, step, pr_url and title */
    char *project; /* the "while building" field, with commas */
    char *step;
    char *branch; /* NULL for the project's own */
    gint64 time;
    gboolean from_list; /* it is a build of one PR, as the reporter's are */

    int pr;           /* 0: none; in a selection, a batch has that of its culprit */
    char *repository; /* the PR's, as "owner/name"; NULL for the project's own */
    char *pr_url;
    char *title;
    GPtrArray *tags;    /* char *: from the subject */
    GPtrArray *authors; /* Person *: from Reply-To */
    GPtrArray *blamed;  /* Person *: from a blame mail */

    int duplicates;
    char *log;           /* the mail's excerpt; only in a report that was just parsed */
    GPtrArray *causes;   /* Cause *, the main one first; never empty in a stored report */
    char *log_url;       /* set if the causes come from this full log and not from the excerpt */
    gboolean is_log_cut; /* that log was too large to read whole */

    gint64 position;     /* of the commit that was built; 0 if the build was not watched */
    char *projects;      /* those that start a build on its builder, with commas; NULL for any */
    GPtrArray *episodes; /* Episode *: of the causes that Buildbot has been asked about */

    /* These are set only when it is loaded as evidence. */
    GPtrArray *notes; /* Note * */
    char *build_key;  /* the commit_build_key of `url` */
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

const Cause *report_main_cause(const Report *report);

/* The report's cause with this id, or NULL. */
const Cause *report_cause(const Report *report, const char *id);

/* Whether it is a watched build of anything but a single PR. */
gboolean report_is_batch(const Report *report);

/* The episode of the cause with this id; an empty one if nothing is known. */
const Episode *report_episode(const Report *report, const char *id);

/* That of the cause with this id. With none, a red one if there is any, and a green one only if all
 * are. */
const Recovery *report_recovery(const Report *report, const char *id);

/* Whether it is known which commits may have brought that cause. */
gboolean report_has_range(const Report *report, const char *id);

/* Whether the commit can have affected its build. */
gboolean report_is_concerned_by(const Report *report, const BranchCommit *commit);

/* The position of the builder's last build that showed that cause; 0 if it is not watched. */
gint64 report_last_failing(const Report *report, const char *id);

/* Its worker, or its builder if the mail names none. */
const char *report_worker(const Report *report);

/* These take const Report *, and give each borrowed value once, in the order of the reports. */
GPtrArray *report_builders(const GPtrArray *reports);
GPtrArray *report_workers(const GPtrArray *reports);
GPtrArray *report_other_causes(const GPtrArray *reports, const Cause *except);

/* The first of `reports` (const Report *) on one of `builders`, a set of names; else NULL. */
const Report *report_first_on(const GPtrArray *reports, GHashTable *builders);

/* By time, then by identity. */
int report_compare(gconstpointer a, gconstpointer b);

/* Adds `report` to `reports` (const Report *), which stay in that order. Returns its index. */
guint report_insert(GPtrArray *reports, const Report *report);

/* The Buildbot that a build URL or base URL belongs to, spelled one way and without its scheme:
 * "lab.llvm.org/buildbot/". NULL if `url` is not http(s). */
char *report_master(const char *url);

/* Takes a build's URL apart. Returns it without what follows the build's number, or NULL.
 * `builder` (the id or name in the URL) and `number` may be NULL. */
char *report_parse_url(const char *url, char **builder, gint64 *number);
