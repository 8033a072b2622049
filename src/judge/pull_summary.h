/* Decides from a PR's records which commit merged it, who wrote it and what it changes. */
#pragma once

#include "model/pull.h"

/* `numbered` holds the commits whose title ends in the PR's number, as const Commit *, oldest
 * first. They must outlive the result. A PR of another repository ignores them. */
Pull *pull_summary_new(const PullRecords *records, const GPtrArray *numbered,
                       const char *project_repository);

/* Adds a copy of `person`, or completes the contributor who is the same. */
void pull_summary_add_contributor(Pull *pull, const Person *person);
