/* What the judge may ask about the reports of one cause. The caller answers, and owns the answers.
 * Some are costly, so the judge asks only when it needs to know. */
#pragma once

#include "model/incident.h"

/* A commit, with how it is related to one failure. */
typedef struct {
    const BranchCommit *commit;
    Relation *relation;
} RankedCommit;

typedef struct Evidence Evidence;

struct Evidence {
    const Pull *no_pull; /* stands for the builds that have none */

    const Pull *(*pull_of_report)(Evidence *evidence, const Report *report);

    /* The PR that a candidate of `report` merged, or what stands for a direct push. */
    const Pull *(*pull_of_commit)(Evidence *evidence, const Report *report,
                                  const BranchCommit *commit);

    /* The project's PR that a note on `report` names. */
    const Pull *(*pull_of_number)(Evidence *evidence, const Report *report, int number);

    /* const Report *, of any cause. */
    const GPtrArray *(*reports_on_pull)(Evidence *evidence, const Pull *pull);

    /* The commits (const Commit *, by time) that link the report's build, and their reverts. With
     * `and_repairs`, also those that may repair a failing file at about its time, or that
     * remove a failing test. */
    const GPtrArray *(*follow_ups)(Evidence *evidence, const Report *report, gboolean and_repairs);

    /* The commits (const Commit *) from `since` to the end of the build that passed next. */
    const GPtrArray *(*commits_until_pass)(Evidence *evidence, const Report *report, gint64 since);

    /* The reports (const Report *, by time) from that span in which the sighting's test crashed in
     * another way. */
    const GPtrArray *(*crashes_of_test)(Evidence *evidence, const Sighting *sighting, gint64 since,
                                        gint64 until);

    /* How the sighting's PR is related to its cause. */
    const Relation *(*relation)(Evidence *evidence, const Sighting *sighting);

    /* Its candidates as RankedCommit *, the most related first: the first SIGHTING_SUSPECTS, and
     * any others that stand out. */
    const GPtrArray *(*ranking)(Evidence *evidence, const Sighting *sighting);

    /* The commits (const Commit *, by time) that refer to a commit which acts on the report's
     * failure, and their reverts. */
    const GPtrArray *(*mentioners)(Evidence *evidence, const Report *report, const Commit *commit);
};
