/* The stored commits on main. The functions that return a list give SHAs, as char *. */
#pragma once

#include "model/commit.h"
#include "store/store.h"

/* Returns the commit without its intent, or NULL if there is none. */
Commit *commits_get(Store *store, const char *sha);

/* This is the only list that has unconfirmed commits too. */
GPtrArray *commits_all(Store *store);

/* The commits whose SHA starts with these lower-case digits. */
GPtrArray *commits_starting_with(Store *store, const char *digits);

/* The commits whose title ends in this PR's number, oldest first. */
GPtrArray *commits_with_number(Store *store, int pr);

/* The first of those for the PR with this pull_name, as commits_get gives it; or NULL. */
Commit *commits_merge_of(Store *store, const char *pull);

/* The commits from `since` to `until` that mention one of the keys from commit_keys, newest first.
 */
GPtrArray *commits_mentioning(Store *store, const char *key, gint64 since, gint64 until);

/* The commits with exactly this title from `since` to before `until`, oldest first. */
GPtrArray *commits_with_title(Store *store, const char *title, gint64 since, gint64 until);

/* Whether some commit's SHA begins with these lower-case digits. */
gboolean commits_has_prefix(Store *store, const char *digits);

/* The commits from `since` to `until` inclusive, newest first. */
GPtrArray *commits_between(Store *store, gint64 since, gint64 until);
