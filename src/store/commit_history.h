/* The stored commits in order of time, and which tests they changed. The functions that return a
 * list give SHAs, as char *. */
#pragma once

#include "model/commit.h"
#include "store/store.h"

/* Indexes a stored commit under each test that it changes, and under that test's folder. */
void commit_history_index(Store *store, const Commit *commit);

/* The last `count` commits before `until`, newest first. */
GPtrArray *commit_history_before(Store *store, gint64 until, int count);

/* The same, of those that changed a test or folder. `path` is below the folder of tests, and NULL
 * gives none. A NULL `project` stands for any. */
GPtrArray *commit_history_of_test(Store *store, const char *project, const char *path, gint64 until,
                                  int count);

/* The commits after `first` up to `last`, oldest first. */
GPtrArray *commit_history_between(Store *store, const char *first, const char *last);

/* Returns the whole SHA that starts with `digits`. Fails with ERROR_NO_INPUT if there is none, and
 * ERROR_USAGE if there are several. */
char *commit_history_find(Store *store, const char *digits, GError **error);
