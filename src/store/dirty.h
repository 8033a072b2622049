/* Keeps track of what has to be judged again.
 *
 * While incidents/ judges something, it records a key for each piece of evidence that it reads.
 * Whatever changes evidence marks the readers of its keys as dirty, in the same transaction. */
#pragma once

#include "model/window.h"
#include "store/store.h"

/* In the order in which they are worked off. The numbers are stored. */
typedef enum {
    DIRTY_REVERT, /* a commit's SHA: which PRs it may revert */
    DIRTY_PULL,   /* a pull_name */
    DIRTY_CAUSE,  /* a cause's id, at the time of a report */
    DIRTY_REPORT, /* its serial stands for the time: where it is filed */
} DirtyKind;

typedef struct {
    DirtyKind kind;
    const char *name;
    gint64 time; /* 0 unless the kind says otherwise */
} Dependent;

/* The keys are those of commit_keys and commit_mentioned_keys, or one of these and a value. */
#define KEY_PULL "pull "     /* the row in `pulls` with this name */
#define KEY_ABOUT "about "   /* the reports, facts, events and merge of the PR with this name */
#define KEY_TITLE "title "   /* the commits with exactly this title */
#define KEY_PERSON "person " /* the logins of this name or address, in lower case */
/* These are read for a span of time. */
#define KEY_COMMITS "commits"     /* all commits */
#define KEY_MENTIONED "mentioned" /* which of them other commits refer to */
#define KEY_CRASHES "crashes "    /* the reports in which this test crashed */
#define KEY_NOTABLE "notable "    /* the notable sightings of this cause */

/* Records that `dependent` has read the key `prefix` and `value`. `dependent` and `value` may be
 * NULL. */
void dirty_depend(Store *store, const Dependent *dependent, const char *prefix, const char *value);
void dirty_depend_on_span(Store *store, const Dependent *dependent, const char *prefix,
                          const char *value, gint64 since, gint64 until);
void dirty_depend_on_person(Store *store, const Dependent *dependent, const char *name);

/* The names (char *) of the PRs that have read a key. */
GPtrArray *dirty_pulls_reading(Store *store, const char *key);

/* `touched` says that its own evidence has changed, and not only that of its neighbours. */
void dirty_add(Store *store, const Dependent *dependent, gboolean touched);

/* Marks the readers of a key. `time` is 0 unless the key is read for a span. */
void dirty_add_readers(Store *store, const char *prefix, const char *value, gint64 time);

/* Call these before a change and after it, if the rows exist then. */

/* For Buildbot's answers about a report. */
void dirty_add_causes_of(Store *store, gint64 serial);

/* For the report itself and its causes, which also bear on its PR. */
void dirty_add_report(Store *store, gint64 serial);

void dirty_add_commit(Store *store, const char *sha);

/* For the facts and events of a PR. `repository` is NULL for the project's own. */
void dirty_add_pull(Store *store, const char *repository, int number);

/* For what PR mail says of a name or address, which may be NULL. */
void dirty_add_person(Store *store, const char *name);

/* Has everything be judged anew. Until that begins, as in a new store, no other mark is needed. */
void dirty_add_everything(Store *store);
gboolean dirty_is_everything(Store *store);

/* Whether the derived tables were made by this version of the judge. */
gboolean dirty_has_version(Store *store, const char *version);

/* Empties the derived tables, and marks each thing for this version to judge. */
void dirty_start_over(Store *store, const char *version);

/* Returns the name of the next dirty thing and sets *kind, or returns NULL. */
char *dirty_next(Store *store, DirtyKind *kind);

typedef struct {
    gint64 time;
    gboolean touched;
} DirtyTime;

/* The time of the first touched mark of something, or WINDOW_NO_END. */
gint64 dirty_first_touched(Store *store, DirtyKind kind, const char *name);

/* Returns its first `most` marks from `since` on, as DirtyTime. */
GArray *dirty_times(Store *store, DirtyKind kind, const char *name, gint64 since, int most);

/* Removes the marks of something from `first` to `last`. */
void dirty_remove(Store *store, DirtyKind kind, const char *name, gint64 first, gint64 last);

/* The number of marks on causes, as a measure of the work. */
gint64 dirty_count(Store *store);

/* Forgets what was read for things that are gone. */
void dirty_prune(Store *store);
