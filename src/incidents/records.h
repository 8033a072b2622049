/* The stored reports and commits that one transaction has read, each only once. */
#pragma once

#include "model/branch_commit.h"
#include "model/pull.h"
#include "model/report.h"
#include "store/context.h"
#include "store/dirty.h"

typedef struct {
    const Context *context;
    Store *store;
    GHashTable *reports; /* a serial to its Report */
    GHashTable *commits; /* a SHA to its Commit */
    GHashTable *branch;  /* a position to its BranchCommit */
    GHashTable *pulls;   /* a pull_name to its Pull; incidents/pull_update.h fills it */
} Records;

Records *records_new(const Context *context);
void records_free(Records *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_free)

/* Whether it is time to start afresh, to save memory. */
gboolean records_are_many(const Records *records);

/* Takes `serials`. Returns const Report *, once each and by time. A batch has its commits. */
GPtrArray *records_reports(Records *records, GArray *serials);

/* Takes `shas`. Returns const Commit *, with their intents and positions. */
GPtrArray *records_commits(Records *records, GPtrArray *shas);

/* Collects the commits that may act on a change or a build. */
typedef struct {
    Records *records;
    const Dependent *dependent; /* who gets marked if the result may have changed */
    GPtrArray *found;           /* const Commit * */
    const Commit *merge;        /* is left out; may be NULL */
} CommitSearch;

/* Adds the commits that mention one of `keys`, which are those of something from `time`. Takes
 * `keys`. */
void records_add_mentioners(const CommitSearch *search, GPtrArray *keys, gint64 time);

/* Adds the later commits with the title of `merge`. */
void records_add_namesakes(const CommitSearch *search);

/* Adds what reverts or relands the commits found, and sorts them by time. */
void records_finish_search(const CommitSearch *search);
