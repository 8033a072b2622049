/* The models that the templates of alerts are rendered from. docs/alerts.md lists the variables. */
#pragma once

#include "base/json.h"
#include "view/reverts.h"
#include "view/view.h"

/* For "alert": a topic of the view's outline, which is a likely breakage or machine trouble. */
cJSON *alert_model_topic(const View *view, const Topic *topic);

/* For "alert-revert": the PRs (const Revert *) that one commit reverts. */
cJSON *alert_model_reverts(const View *view, const GPtrArray *reverts);

/* For "alert-follow-up": `incident` was closed by a commit, or else is no longer blamed on what the
 * alert named. `others` (const Incident *) are the breakages of that culprit that are still open.
 */
cJSON *alert_model_follow_up(const View *view, const Incident *incident, gboolean has_moved,
                             const GPtrArray *others);

/* Makes the subject that of a reply to `subject`, as some mail programs need for a thread. */
void alert_model_reply_to(cJSON *model, const char *subject);
