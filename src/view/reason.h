/* Puts the evidence for a verdict into words. Results are newly allocated. */
#pragma once

#include "model/failure.h"

/* Dates are in `zone`. */
char *reason_of_failure(const Failure *failure, GTimeZone *zone);
char *reason_of_sighting(const Sighting *sighting, GTimeZone *zone);

/* A clause about the change, such as "it changes Ranges.cpp". */
char *reason_of_relation(const Relation *relation);

/* The same for a suspect in a batch. */
char *reason_of_suspect(const Suspect *suspect);

/* The reason for a PR whose build only contained the breakage. */
char *reason_of_inherited(const Incident *incident);

/* A sentence (char *) for each wanted finding of a breakage, including the details. */
GPtrArray *reason_list(const Incident *incident, gboolean (*is_wanted)(FindingType type));
