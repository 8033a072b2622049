/* What filing knows of each cause of a report, and what it makes of that. Filing puts a report
 * under a PR, and decides which of its causes gives the verdict. */
#pragma once

#include "model/failure.h"

/* One cause in one report, once it has been judged. */
typedef struct {
    gint64 report;
    const char *cause;
    const char *step; /* "" if it is not known */
    gboolean is_vague;
    Verdict verdict;
    Urgency urgency;
    const char *pull; /* the pull_name of its sighting's PR */
    gboolean is_culprit;
    gint64 position; /* of that PR's merge; 0 if it is not known */
    gboolean singled_by_rank;
    const char
        *candidates; /* their positions, each between spaces; NULL unless it has batches only */
} JudgedCause;

/* A report's place in one failure. */
typedef struct {
    const JudgedCause *shown;
    const JudgedCause *deciding; /* it may be of another report on the PR */
    const char *pull;
    gboolean is_further;
    Verdict verdict; /* what the deciding cause is to that PR */
} Filing;
