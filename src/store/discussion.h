/* What people said on a PR, and the open PRs that may revert or fix it. */
#pragma once

#include "model/commit.h"
#include "model/pull_event.h"
#include "store/store.h"

/* Returns the last comment, or NULL. `repository` is NULL for the project's own. */
PullEvent *discussion_last_comment(Store *store, const char *repository, int pr);

/* Returns the open PRs that mention one of `keys` (from commit_keys), by number. Each is the Commit
 * that it would become, dated when it was opened and without an intent. `repository` is the
 * project's. */
GPtrArray *discussion_open_pulls(Store *store, const char *repository, const GPtrArray *keys);

/* The login of whoever last closed a PR, or NULL. To merge a PR is to close it. */
char *discussion_last_closer(Store *store, const char *repository, int pr);
