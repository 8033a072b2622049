/* Counts where else a cause was seen. */
#pragma once

#include "judge/failure.h"
#include "model/evidence.h"

typedef struct Recurrence Recurrence;

/* Within EVIDENCE_REACH of a failure. Only llvm-ci's reports count towards PRs: they come when a
 * single commit turns a builder red, so the builder passed in between. A PR's own relands and
 * earlier tries are not other PRs. */
typedef struct {
    History history;
    int other_prs;
    int prs_by_others;     /* of those, the ones known to be by someone else */
    int earlier_pr;        /* another PR that showed it before this failure, or 0 */
    int builders;          /* that reported it on this PR */
    const Pull *first_try; /* what this PR relands, if that showed it too; at any time */
} RecurrenceCounts;

/* The evidence's pulls must have their identities and resolutions. */
Recurrence *recurrence_new(const Evidence *evidence);
void recurrence_free(Recurrence *recurrence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recurrence, recurrence_free)

/* Quickest when failures are asked about in order of time. */
RecurrenceCounts recurrence_tally(Recurrence *recurrence, const Failure *failure, const char *id);
