/* Weighs the evidence for and against a suspect. docs/verdicts.md has both tables, with examples.
 *
 * A new kind of evidence is a FindingType, a row and its function in weigh.c or veto.c, and a
 * sentence in view/reason.c. */
#pragma once

#include "judge/trial.h"

Weight weigh(const Trial *trial);

/* Whether one row of the evidence applies, and no veto cancels it. */
gboolean weigh_holds(const Trial *trial, FindingType type);

/* Adds each row of both tables that applies to `findings`. All are details, except the strongest
 * evidence that holds, or else the vetoes that leave none. */
void weigh_explain(const Trial *trial, GPtrArray *findings);
