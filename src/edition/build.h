/* Builds one edition: the digest for one recipient and period. */
#pragma once

#include "judge/analysis.h"
#include "store/context.h"
#include "store/delivered.h"

/* What all editions with one cut-off share. */
typedef struct {
    gint64 cutoff;
    const Analysis *analysis;
    DeliveredMarks marks;
    const GPtrArray *warnings; /* char * */
    const char *token_key;
} EditionPeriod;

/* The earliest floor of the recipient's rules. */
gint64 edition_floor(const Recipient *recipient);

/* Closes the recipient's period. If there is anything to say, puts the edition into the outbox and
 * records its reports as delivered. Call it inside a transaction. Fails if a template does. */
gboolean edition_build(const Context *context, const EditionPeriod *period,
                       const Recipient *recipient, GError **error);
