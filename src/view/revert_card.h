/* A revert, as templates see it. */
#pragma once

#include "base/json.h"
#include "view/phrase.h"
#include "view/reverts.h"

/* What a revert's message says besides what it reverts, as one short line; NULL if nothing. */
char *revert_card_reason(const Commit *revert);

/* A commit that acts on `pull`: its "label", "title", "author", "url", "pr", "commit",
 * "short_commit", "time" and "when". A revert also has its "reason". */
cJSON *revert_card_commit(const Config *config, const TimeFormat *clock, const Pull *pull,
                          const Commit *commit);

/* Sets a PR's "label", "title", "author" and "url". */
void revert_card_put_pull(cJSON *card, const Pull *pull);

/* The same for a reverted PR, with the commit as "by". */
cJSON *revert_card(const Config *config, const TimeFormat *clock, const Revert *revert);

/* Sets a digest's "reverted", if the view has any reverts. */
void revert_card_put_all(cJSON *model, const View *view);
