/* Evidence, grouped and judged. It is made once, and any number of digests are chosen from it. */
#pragma once

#include "judge/failure.h"
#include "model/evidence.h"

typedef struct {
    Evidence *evidence;
    GPtrArray *failures; /* Failure *, by the time of their first report */
} Analysis;

/* Takes `evidence`. Reasons give their dates in `zone`. */
Analysis *analysis_new(Evidence *evidence, GTimeZone *zone);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)
