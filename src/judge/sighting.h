/* One cause on one PR, whether or not it is the main cause of its reports. Incidents are made of
 * sightings. A batch joins the sighting of a PR that it contains, or else that of other batches.
 * Any other build with no PR is a sighting of its own. */
#pragma once

#include "model/evidence.h"

#define SIGHTING_SUSPECTS 3

/* What tells one commit from the other candidates. */
typedef enum {
    SINGLED_AS_LAST, /* no other is left */
    SINGLED_BY_FILE,
    SINGLED_BY_LINK, /* a comment on its PR, its revert or its fix links one of the builds */
    SINGLED_AS_RELAND,
    SINGLED_BY_CURE, /* the builders passed once it was reverted or fixed */
    SINGLED_BY_RANK,
} Singling;

typedef struct {
    const Pull *pull;
    const Cause *cause; /* as its first report shows it */
    GPtrArray *reports; /* const Report *, by time; never empty */
    gint64 first;       /* the time of the first of them */
    int builders;

    /* What watching saw. */
    int repeats;          /* the most further builds of one builder that failed alike */
    gint64 last_position; /* of the newest commit that it failed at; 0 if not known */

    /* Of a sighting that has only batches. `pull` is that of the commit that is singled out. */
    GPtrArray *candidates; /* const BranchCommit *, oldest first; NULL for any other sighting */
    const BranchCommit *singled_out; /* may be NULL */
    Singling singling;
    GPtrArray *suspects; /* const RankedCommit *, with their PRs; only if none is singled out */

    /* What the history of its cause says, within EVIDENCE_REACH. */
    const char *changed_file; /* the failing file or test, if the PR changes it */
    const Pull *first_try;    /* what the PR relands, if that failed alike at any time */
    int other_prs;            /* that llvm-ci reported it on */
    gboolean seen_before;     /* one of those PRs showed it first */
    int usual_builders;       /* how many builders it hits at once if it is a flake */

    const Relation *relation; /* NULL for a flake, and unless the evidence has it */

    /* Set when it joins an incident. */
    const struct Incident *incident;
    Verdict verdict;
} Sighting;

Sighting *sighting_new(const Pull *pull, const Report *report, const Cause *cause);
void sighting_free(Sighting *sighting);

/* Adds a report that shows its cause. */
void sighting_add(Sighting *sighting, const Report *report);

/* By their first reports. */
int sighting_compare(gconstpointer a, gconstpointer b);

/* Groups a history's reports into Sighting *, by time, and leaves out the batches. */
GPtrArray *sighting_list(const Evidence *evidence, const CauseHistory *history);

/* Fills in what the other `sightings` (Sighting *, by time) of its cause say about each. */
void sighting_compare_all(const GPtrArray *sightings);

/* Whether its builders did not fail in this way before. The reporter and watching tell only of such
 * builds, but blame mail tells of others too. */
gboolean sighting_is_new_failure(const Sighting *sighting);

/* Whether it has only batches, and none of their commits is singled out. */
gboolean sighting_is_undecided(const Sighting *sighting);

/* Whether one of `reports` (const Report *) is from one of the sighting's builders. */
gboolean sighting_shares_builder(const Sighting *sighting, const GPtrArray *reports);

/* Whether the PR is known to have been merged after `moment`, and so was not in any build that had
 * ended by then. */
gboolean sighting_merged_after(const Sighting *sighting, gint64 moment);
