/* Enters judged reports into the site's index, and reads the details that pages show of them. */
#pragma once

#include "site/segment.h"

/* Replaces the index's entries of `week`, and marks the pages of those that changed as stale. */
void indexing_put_week(Site *site, const Segment *segment, const Window *week);

/* A text among an entry's details, or NULL. Borrowed. */
const char *indexing_text(const cJSON *details, const char *key);

/* Copies these details (NULL-terminated literals) into a model. */
void indexing_copy(cJSON *model, const cJSON *details, const char *const *keys);
#define DETAILS(...) ((const char *const[]){__VA_ARGS__, NULL})
