/* Says whether a change has to do with a failure. docs/verdicts.md gives the method. */
#pragma once

#include "judge/terms.h"
#include "model/relation.h"

/* Whether changing `files` (char *) can cause or cure the failure at all. Unknown files can,
 * and so can those that are missing from a list that was cut. */
gboolean relevance_is_possible(const GPtrArray *files, const Cause *cause);

/* The commits before a change, as const ChangeTerms *, newest first. Any list may be empty. */
typedef struct {
    const GPtrArray *recent;
    const GPtrArray *with_test;   /* those that changed the failing test */
    const GPtrArray *with_folder; /* those that changed any test in its folder */
} CommitHistory;

#define RELEVANCE_RECENT 1000
#define RELEVANCE_WITH_TEST 20
#define RELEVANCE_WITH_FOLDER 60

/* Scores changes against one cause. It borrows all three arguments. */
typedef struct Scorer Scorer;

Scorer *relevance_scorer_new(const Cause *cause, const FailureTerms *failure,
                             const CommitHistory *history);
void relevance_scorer_free(Scorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scorer, relevance_scorer_free)

/* `terms` are those of `commit`. */
Relation *relevance_score(const Scorer *scorer, const Commit *commit, const ChangeTerms *terms);
