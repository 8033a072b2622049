/* One digest for one recipient and period. */
#pragma once

#include "group/story.h"
#include "job/job.h"
#include "store/ledger.h"

/* What all editions with one cut-off share. */
typedef struct {
    gint64 cutoff;
    const Story *story;
    LedgerMarks marks;
    const GPtrArray *warnings; /* char * */
    const char *token_key;
} Period;

/* The earliest floor of the recipient's rules. */
gint64 edition_floor(const Recipient *recipient);

/* Closes the recipient's period and, unless there is nothing to say, puts the edition into the
 * outbox and the ledger. Call it inside a transaction. Fails over a template. */
gboolean edition_make(const Job *job, const Period *period, const Recipient *recipient,
                      GError **error);
