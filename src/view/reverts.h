/* The PRs that someone other than their author reverted, whether or not a build was reported. */
#pragma once

#include "model/filter.h"
#include "store/context.h"
#include "store/selection.h"

typedef struct {
    const Pull *pull;
    const Commit *commit; /* the one that reverts it */
    Person *author;       /* of that commit */
    gboolean is_partial;
} Revert;

typedef struct {
    Selection *selection; /* owns the PRs and commits */
    GPtrArray *list;      /* Revert *, by time */
} Reverts;

/* Loads the reverts that were committed in `window`. */
Reverts *reverts_load(Store *store, const Window *window);
void reverts_free(Reverts *reverts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reverts, reverts_free)

/* Whether `filter` follows the reverted PR by its author or number. A filter that also asks for a
 * builder, a worker or a kind of failure matches no revert. */
gboolean reverts_match(const Filter *filter, const Revert *revert);

/* Returns the author of a commit that acts on `pull`, with all that is known of that person. */
Person *reverts_commit_author(Store *store, const Pull *pull, const Commit *commit);
