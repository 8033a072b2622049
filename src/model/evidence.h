/* Some reports, and all that the store knows about them up to the end of a window. */
#pragma once

#include "base/moment.h"
#include "model/branch_commit.h"
#include "model/build.h"
#include "model/parsed_mail.h"
#include "model/window.h"

/* How far from a report other reports of its cause count as evidence. */
#define EVIDENCE_REACH (30 * DAY)

/* The reports that show one cause, in any position. */
typedef struct {
    const char *id;
    GPtrArray *reports; /* const Report *, by time: all from `since` to `until` */
    gint64 since;
    gint64 until;
    /* The earliest time that a chain of stored reports, each within EVIDENCE_REACH of the next,
     * leads back to from the first of `reports`. */
    gint64 series_start;
} CauseHistory;

typedef struct {
    Window window;
    gint64 as_of; /* the moment that states describe */

    GPtrArray *reports;     /* const Report *, by time: those whose causes all have a history */
    GHashTable *background; /* the set of those that the query itself did not choose */
    GHashTable *histories;  /* a cause's id to its CauseHistory */
    GHashTable *on_pull;    /* a Pull to all its reports; only for PRs with related commits */
    GHashTable *follow_ups; /* a Report to the commits that link it or repair its files */
    GPtrArray *set_aside;   /* SetAside * */

    /* A Cause to its Relation to its report's PR; only where nothing else decides. */
    GHashTable *relations;
    /* Likewise, a batch's Cause to its candidates as RankedCommit *, the most related first. */
    GHashTable *rankings;

    GPtrArray *builders; /* BuilderState *: Buildbot's, if it is watched; by name */

    /* These own the records. */
    GHashTable *by_serial; /* a serial to its Report */
    GHashTable *pulls;     /* a set of Pull *, one for each report and suspect */
    GHashTable *commits;   /* a SHA to its Commit */
    GHashTable *branch;    /* a position to its BranchCommit */
} Evidence;

Evidence *evidence_new(const Window *window, gint64 as_of);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* The PR of a report, or NULL if it is not loaded yet. Reports with no PR share one of number 0. */
const Pull *evidence_pull(const Evidence *evidence, const Report *report);
