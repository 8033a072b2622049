/* The one model of an incident, for the templates of digests, alerts, `show` and the site.
 *
 * A card is the incident's JSON (json_incident) with the words that people read. docs/templates.md
 * lists its keys. One that does not apply is null, false, 0 or empty. */
#pragma once

#include "base/json.h"
#include "view/card_context.h"

/* The caller owns the card. */
cJSON *card_new(const CardContext *context, const Incident *incident);

/* The card of a topic's first incident, with the extent of all of them. Noise has only the extent
 * that it has in the digest. */
cJSON *card_of_topic(const CardContext *context, const Topic *topic);

/* Adds "compact" for the list's digest: a title and a reason that each try to fit a line. */
void card_make_compact(cJSON *card, const Topic *topic);

/* Its cards are not `full`, and name no more PRs than they link. */
CardContext card_context(const View *view);

/* The card for `show`, which has no window and so gives each time with its day. */
cJSON *card_for_show(const View *view, const Incident *incident);

typedef enum { FORM_LINE, FORM_SHORT, FORM_DETAIL, FORM_SUMMARY, FORM_NOISE, FORM_COURSE } CardForm;

/* Sets the "as_" flag that tells the templates card.* how to lay the card out. Adds the list
 * "failures", and returns it. Its one item is empty, so a template sees the card itself there. A
 * topic of several incidents may replace that item by their cards. */
cJSON *card_set_form(cJSON *card, CardForm form);
