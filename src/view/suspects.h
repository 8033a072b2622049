/* Scores changes against a cause, with the stored commits that came before them. */
#pragma once

#include "base/json.h"
#include "store/context.h"
#include "view/phrase.h"

/* It caches commits, and so is quickest when it is asked in order of time. */
typedef struct SuspectScorer SuspectScorer;

SuspectScorer *suspects_scorer_new(Store *store);
void suspects_scorer_free(SuspectScorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuspectScorer, suspects_scorer_free)

/* A PR whose merge was not seen is judged by what is known of it, as of `reported`. */
Relation *suspects_score_pull(SuspectScorer *scorer, const Pull *pull, const Cause *cause,
                              gint64 reported);

typedef struct {
    Commit *commit; /* without its intent */
    Relation *relation;
    Person *author;
} Suspect;

/* Returns the stored ones of `shas` (char *, oldest first) as Suspect *, the most related first.
 * Only commits before the first of them are evidence. */
GPtrArray *suspects_rank(SuspectScorer *scorer, const GPtrArray *shas, const Cause *cause);

/* The same for `commits` (const BranchCommit *), as RankedCommit *. */
GPtrArray *suspects_rank_branch(SuspectScorer *scorer, const GPtrArray *commits,
                                const Cause *cause);

/* The first `most` of `suspects` as a JSON array. */
cJSON *suspects_json(const GPtrArray *suspects, guint most);

/* Sets "suspects" for templates: those that a sighting of batches names, or none. */
void suspects_put(cJSON *object, const TimeFormat *clock, const Sighting *sighting);

/* Reads "GOOD..BAD", and returns the SHAs (char *) after GOOD up to BAD, oldest first. Fails with
 * ERROR_USAGE, or ERROR_NO_INPUT if the store lacks one of the two. */
GPtrArray *suspects_read_range(Store *store, const char *range, GError **error);
