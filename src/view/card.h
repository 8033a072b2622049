/* The entries of a digest's sections, as templates see them. */
#pragma once

#include "view/view.h"

/* The heading of a PR's entry, with an empty "failures". Builds with no PR get one entry for each
 * failure, headed by its builder; otherwise `failure` may be NULL. */
cJSON *card_pull(const View *view, const Pull *pull, const Failure *failure);

/* Unless `full`, without what only helps to mend it. */
cJSON *card_failure(const View *view, const Failure *failure, gboolean full);

/* One recurring failure on all its PRs; `failures` holds const Failure *. */
cJSON *card_repeat(const View *view, const GPtrArray *failures, int names);

/* One worker's faults; `reports` holds const Report *. */
cJSON *card_worker(const View *view, GPtrArray *reports, int names);

cJSON *card_builder(const View *view, const DigestBuilder *builder);
