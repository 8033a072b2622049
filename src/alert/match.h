/* Decides whose an incident or a revert is. docs/alerts.md gives the rules. */
#pragma once

#include "model/recipient.h"
#include "view/digest.h"
#include "view/reverts.h"

/* What is older than this when we learn of it waits for the edition. */
#define ALERT_MAX_AGE DAY

typedef struct {
    const Recipient *recipient;
    const Selection *selection;
} AlertReader;

/* A DigestChooser for the failures of urgent incidents. `data` is an AlertReader, and only its
 * alert rules count. */
Choice alert_match_report(const Report *report, const Failure *failure, gconstpointer data);

gboolean alert_match_revert(const Recipient *recipient, const Revert *revert);

/* Whether `person`, who acted on `pull`, seems to be the recipient. */
gboolean alert_match_is_reader(const Recipient *recipient, const Pull *pull, const Person *person);
