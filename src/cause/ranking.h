/* Sorts the causes of one log and drops duplicates. The order does not depend on which of several
 * parallel jobs failed first. */
#pragma once

#include "cause/candidate.h"

#define RANKING_MAX_CAUSES 20

typedef struct CauseRanking CauseRanking;

CauseRanking *ranking_new(void);
void ranking_free(CauseRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CauseRanking, ranking_free)

/* Takes the candidate's cause, whose signature must be set. */
void ranking_add(CauseRanking *ranking, Candidate *candidate);

/* Puts the causes that were found in `step`, if that is the current one, behind all others. */
void ranking_tolerate_step(CauseRanking *ranking, const char *step);

/* Whether a cause was added for this test, by lit's name for it or as Suite.Case. */
gboolean ranking_explains(const CauseRanking *ranking, const char *test);

/* Returns the causes (Cause *), the main one first. The caller owns the list, which may be
 * empty. */
GPtrArray *ranking_finish(CauseRanking *ranking);
