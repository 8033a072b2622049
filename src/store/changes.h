/* The order of the commits on the branch, as Buildbot's changes give it. */
#pragma once

#include "model/branch_commit.h"
#include "model/commit.h"
#include "model/person.h"
#include "store/store.h"

/* Appends a commit to the branch and stores it, unless it is there. Its time is raised to that of
 * the commit before it. `projects` and `address`, its author's, may be NULL. */
void changes_append(Store *store, Commit *commit, const char *projects, const char *address);

/* Anyone can forge a commit mail, so one that is dated after the first change counts only if it is
 * among the changes. Unless `polls_work`, it also counts until they have passed its time. */
void changes_confirm_commits(Store *store, gboolean polls_work);

/* 0 if the commit is not among the changes. `sha` may be NULL. */
gint64 changes_position(Store *store, const char *sha);

/* The time of the first change; 0 if there is none. */
gint64 changes_first_time(Store *store);

/* The position of the last change; 0 if there is none. */
gint64 changes_last(Store *store);

/* The changes after a position that start a build for `projects`, which has commas or is NULL. */
typedef struct {
    gint64 first; /* 0 if there is none */
    int count;    /* up to `most` */
} Backlog;

Backlog changes_backlog(Store *store, gint64 after, const char *projects, int most);

/* NULL if there is none, or its commit has been deleted. */
BranchCommit *changes_get(Store *store, gint64 position);

/* The commit's author with the address that Buildbot gave, and any login that PR mail links to
 * them. NULL if the commit is not among the changes. */
Person *changes_author(Store *store, const Commit *commit);
