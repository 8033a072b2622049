/* Reads people's notes as evidence. docs/developers.md says what each one does. */
#pragma once

#include "judge/evidence.h"

/* These take const Report *, and look at the notes on the cause with this id. */

/* The last note that calls it a flake or names a culprit who has not disowned it; or NULL. */
const Note *noted_verdict(const GPtrArray *reports, const char *id);

/* The note that rules `pull` out, unless a later one names it; or NULL. */
const Note *noted_disowning(const GPtrArray *reports, const char *id, const Pull *pull);

/* The commits (const Commit *) that notes give as the fix, less those that were reverted. */
GPtrArray *noted_fixes(Evidence *evidence, const GPtrArray *reports, const char *id);

/* Gives each of `sightings` (Sighting *) the PR that a note names as its culprit. */
void noted_name_culprits(Evidence *evidence, const GPtrArray *sightings);
