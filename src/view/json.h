/* The data model, as `--format json` prints it and templates see it. docs/formats.md lists the
 * keys, which are only ever added to. */
#pragma once

#include "base/json.h"
#include "judge/digest.h"

/* `set_aside` holds const SetAside *. */
cJSON *json_digest(const Digest *digest, const GPtrArray *set_aside);

/* Without its failures. */
cJSON *json_pull(const Pull *pull);

/* With its builds. */
cJSON *json_failure(const Failure *failure);
cJSON *json_cause(const Cause *cause);
cJSON *json_builder(const DigestBuilder *builder);
