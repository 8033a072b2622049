/* The evidence against a suspect. A veto cancels some kinds of evidence, and does nothing else. */
#pragma once

#include "judge/trial.h"

/* Whether the suspect cannot be the culprit, whatever speaks for it. */
gboolean veto_clears(const Trial *trial);

/* Whether it is a note that clears it. */
gboolean veto_is_disowned(const Trial *trial);

/* Whether any other veto cancels this row of the evidence. */
gboolean veto_cancels(const Trial *trial, FindingType evidence);

/* Adds each veto that applies to `findings`. */
void veto_add_all(const Trial *trial, GPtrArray *findings);

/* Whether the report's builder passed its next build, and no commit in between looks like a fix. */
gboolean veto_passed_unaided(Evidence *evidence, const Sighting *sighting, const Report *report);

/* Returns the PR that brought a known breakage of the same test and function, or NULL. */
const Pull *veto_known_culprit(const Trial *trial);
