/* What the stored mails say of one PR, and its derived rows in `pulls` and `links`. */
#pragma once

#include "model/pull.h"
#include "model/window.h"
#include "store/store.h"

/* `repository` is NULL for the project's own. Only that one's PRs have facts. */
PullRecords pulls_get(Store *store, const char *repository, int number);

/* A commit's author, with what the mails on the PR `number` add. That may be 0. */
Person *pulls_commit_author(Store *store, const Commit *commit, int number);

/* Whether there is a row with this pull_name. */
gboolean pulls_has(Store *store, const char *name);

/* Writes the rows of a PR whose outcome is known. */
void pulls_put(Store *store, const Pull *pull);
void pulls_remove(Store *store, const char *name);

/* Returns the commit with this SHA, or NULL, and keeps it for as long as the PR is used. */
typedef Commit *(*CommitReader)(gpointer data, const char *sha);

/* Reads those rows back. Of intents only the action is known, and `related` has only the commits
 * of the outcome. A name without a row gives a PR of which nothing is known. */
Pull *pulls_read(Store *store, const char *name, CommitReader read_commit, gpointer data);

/* The names (char *) of the PRs that were reverted in `window`, and are no reverts themselves. */
GPtrArray *pulls_reverted(Store *store, const Window *window);
