/* Tries rules on the last 30 days, so that one which can match nothing is noticed. The mail is
 * loaded when it is first needed, and once for all rules. */
#pragma once

#include "base/cleanup.h"
#include "model/filter.h"
#include "store/context.h"

typedef struct RulePreview RulePreview;

RulePreview *rule_preview_new(const Context *context);
void rule_preview_free(RulePreview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RulePreview, rule_preview_free)

/* The recent names for `key` (char *), sorted. Borrowed. */
const GPtrArray *rule_preview_names(RulePreview *preview, FilterKey key);

/* Whether `value` matches one of them. */
gboolean rule_preview_knows(RulePreview *preview, FilterKey key, const char *value);

/* TRUE if it follows authors, and neither they nor its subscriber's address have a recent commit.
 */
gboolean rule_preview_finds_nobody(RulePreview *preview, const Filter *filter);

/* Warns of each of the first values that match no recent name, with the name that may be meant. */
void rule_preview_warn(RulePreview *preview, const Filter *filter, const char *prefix);

/* Adds "preview" to `model`: `summary`, the latest PRs as `examples`, and those warnings as
 * `hints`. */
void rule_preview_put(RulePreview *preview, cJSON *model, const Filter *filter);
