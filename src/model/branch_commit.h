/* A commit from Buildbot's stream of changes, with no more than is needed to weigh it as a suspect.
 * One build can hold hundreds. */
#pragma once

#include "model/cause.h"

typedef struct {
    gint64 position; /* its place on the branch; rises from 1 */
    char *sha;
    int pr; /* that it merged; 0 for a direct push */
    gint64 time;
    GPtrArray *projects;   /* char *: its top folders, if Buildbot says */
    GPtrArray *files;      /* char * */
    gboolean is_mentioned; /* it may revert or reland a change, or be reverted or fixed by one */
} BranchCommit;

void branch_commit_free(BranchCommit *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BranchCommit, branch_commit_free)

/* Whether a scheduler for `projects` (char *) starts a build for it; none means any. */
gboolean branch_commit_starts_build(const BranchCommit *change, const GPtrArray *projects);

/* Whether it can affect a builder whose scheduler has `projects`. That builder builds more than
 * those, so a commit that starts no build can still break the next. */
gboolean branch_commit_concerns(const BranchCommit *change, const GPtrArray *projects);

/* The same for a build that failed with `causes` (Cause *). A failing file or test shows that the
 * builder builds its project, listed or not. */
gboolean branch_commit_is_candidate(const BranchCommit *change, const GPtrArray *projects,
                                    const GPtrArray *causes);
