/* The entries of a digest's sections, as templates see them. */
#pragma once

#include "base/json.h"
#include "view/view.h"

/* The heading of a topic of breakages and its short form, with an empty "failures". */
cJSON *card_topic(const View *view, const Topic *topic);

/* One of that topic's breakages. Unless `full`, without what only helps to mend it. */
cJSON *card_breakage(const View *view, const Topic *topic, const Incident *incident, gboolean full);

/* A flake or machine trouble, with the PRs that it hit in this digest. At most `names` are named.
 */
cJSON *card_noise(const View *view, const Topic *topic, int names);

cJSON *card_builder(const View *view, const DigestBuilder *builder);

/* "#300412"; for a topic with no culprit, the PRs that it hit, or else its first builder. */
char *card_label(const Topic *topic);

/* The page of that PR or build. Borrowed. */
const char *card_url(const Topic *topic);
