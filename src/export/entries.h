/* A digest's reports as one list by time. */
#pragma once

#include "view/digest.h"

typedef struct {
    const Report *report;
    const Failure *failure; /* the most urgent of the digest's that has the report */
} Entry;

GPtrArray *entries_of(const Digest *digest);
