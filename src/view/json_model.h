/* The data model, as `--format json` prints it and templates see it. docs/formats.md lists the
 * keys. Reasons give their dates in the view's or the given zone. */
#pragma once

#include "base/json.h"
#include "view/view.h"

cJSON *json_digest(const View *view);

/* What the JSON and a card share, so that a key added here is in both. Each has its own form of
 * "notes", "reason", "suspects" and "closed_by". */
cJSON *json_incident(const Incident *incident);

/* Without its failures. */
cJSON *json_pull(const Pull *pull);

/* Without its builds. */
cJSON *json_failure(const Failure *failure, GTimeZone *zone);

cJSON *json_build(const Report *report, const Pull *pull);
cJSON *json_cause(const Cause *cause);
cJSON *json_builder(const View *view, const DigestBuilder *builder);

/* Sets "reports", a count for each verdict, and "noise_percent". */
void json_put_counts(cJSON *object, const Counts *counts);
int json_noise_percent(const Counts *counts);
