/* Says whose a failure is. docs/verdicts.md gives the rules. */
#pragma once

#include "judge/recurrence.h"

/* Sets verdict, reason and history. Dates in the reason are in `zone`. */
void judge_failure(Failure *failure, Recurrence *recurrence, const Window *window, GTimeZone *zone);
