/* One cause on one PR, whether or not it is the main cause of its reports. Incidents are made of
 * sightings. A build with no PR is a sighting of its own. */
#pragma once

#include "model/evidence.h"

typedef struct {
    const Pull *pull;
    const Cause *cause; /* as its first report shows it */
    GPtrArray *reports; /* const Report *, by time; never empty */
    gint64 first;       /* the time of the first of them */
    int builders;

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

/* Groups a history into Sighting *, by time. */
GPtrArray *sighting_list(const Evidence *evidence, const CauseHistory *history);

/* Whether it comes from llvm-ci, which reports only a builder that passed its build before. */
gboolean sighting_is_from_list(const Sighting *sighting);

/* Whether one of `reports` (const Report *) is from one of the sighting's builders. */
gboolean sighting_shares_builder(const Sighting *sighting, const GPtrArray *reports);

/* Whether the PR is known to have been merged after `moment`, and so was not in any build that had
 * ended by then. */
gboolean sighting_merged_after(const Sighting *sighting, gint64 moment);
