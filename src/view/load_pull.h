/* Adds PRs and commits to the evidence, each only once. */
#pragma once

#include "model/evidence.h"
#include "store/context.h"

/* Adds a PR, with its merge and the commits that revert, reland or fix it. */
const Pull *load_pull(const Context *context, Evidence *evidence, const char *repository,
                      int number);

/* Returns the PR that a commit merged, or what stands for a direct push, and adds it if need be.
 * Call it once for a commit. NULL if that is not stored. */
const Pull *load_pull_of_commit(const Context *context, Evidence *evidence, int pr,
                                const char *sha);

/* Returns the commits (const Commit *) of a span of time with both its ends, or the last of many.
 */
GPtrArray *load_commits_between(const Context *context, Evidence *evidence, gint64 since,
                                gint64 until);

/* Adds the commits that link the report's build, or may repair a failing file at about its time.
 * Their reverts come with them. */
void load_follow_ups(const Context *context, Evidence *evidence, const Report *report);

/* The keys (char *) under which those commits are found. */
GPtrArray *load_follow_up_keys(const Report *report);
