/* Judges a cause again around the times at which it is dirty. docs/architecture.md gives the
 * method. */
#pragma once

#include "incidents/records.h"
#include "incidents/scorer.h"

/* Works off the cause's first marks, and returns how many. */
int cause_update(Records *records, SuspectScorer *scorer, const char *id);
