/* Puts what was judged into words that a test can expect. */
#pragma once

#include "judge_rig.h"

/* The incidents of each cause, with " | " between them. A breakage is a list of its sightings, and
 * then what closed it. A sighting has its PR, "*" if that is the culprit, "x2" for two reports, its
 * verdict, its findings and its suspects. Noise is "flake:" or "machine:", and then the PRs. */
char *words_of_incidents(Rig *rig);

/* The ids of the breakages and the machine trouble. */
char *words_of_ids(Rig *rig);

/* For each report by time, the PR, the cause and the verdict under which it is listed. */
char *words_of_filings(Rig *rig);

/* The author and the resolution of #100. */
char *words_of_pull(Rig *rig);
