/* Evidence, grouped and judged. It is made once, and any number of digests are chosen from it. */
#pragma once

#include "group/failure.h"
#include "model/evidence.h"

typedef struct {
    Evidence *evidence;
    GPtrArray *failures; /* Failure *, by the time of their first report */
} Story;

/* Takes `evidence`. Reasons give their dates in `zone`. */
Story *story_new(Evidence *evidence, GTimeZone *zone);
void story_free(Story *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Story, story_free)
