/* Reads what the stored mails say of one PR. */
#pragma once

#include "model/pull.h"
#include "store/store.h"

/* `repository` is NULL for the project's own. Only that one's PRs have facts. */
PullRecords pulls_get(Store *store, const char *repository, int number);
