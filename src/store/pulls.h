/* Reads what the stored mails say of one PR. */
#pragma once

#include "model/pull.h"
#include "store/store.h"

PullRecords pulls_get(Store *store, int number);
