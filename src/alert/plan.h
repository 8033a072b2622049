/* Works out the alerts and follow-ups that one recipient is owed. It does not write to the store.
 */
#pragma once

#include "edition/envelope.h"
#include "view/reverts.h"

/* What all alerts of one run are made from. */
typedef struct {
    const Selection *selection;
    const GPtrArray *urgent; /* from alert_match_urgent */
    const Reverts *reverts;  /* the recent ones */
    const char *token_key;
} AlertNews;

typedef struct {
    const Recipient *recipient;
    GPtrArray *records; /* AlertRecord *: all of the recipient's, as they stand after the mails */
    GPtrArray *mails;   /* ComposedMail *, in the order of sending */
} AlertPlan;

/* Fails if a template does. */
AlertPlan *alert_plan_new(const Context *context, const AlertNews *news, const Recipient *recipient,
                          GError **error);
void alert_plan_free(AlertPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AlertPlan, alert_plan_free)
