/* Scores changes against a cause, with the stored commits that came before them. */
#pragma once

#include "model/cause.h"
#include "model/commit.h"
#include "model/relation.h"
#include "store/store.h"

/* It caches commits, and so is quickest when it is asked in order of time. */
typedef struct SuspectScorer SuspectScorer;

SuspectScorer *scorer_new(Store *store);
void scorer_free(SuspectScorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuspectScorer, scorer_free)

typedef struct {
    guint index; /* among the commits that were scored */
    Relation *relation;
} Scored;

/* Returns Scored * for all `commits` (const Commit *), the most related first. The commits before
 * `until` are the evidence. */
GPtrArray *scorer_rank(SuspectScorer *scorer, const GPtrArray *commits, const Cause *cause,
                       gint64 until);
