/* Chooses what one edition tells: the reports, earlier breakages and reverts that one recipient is
 * owed for one period. */
#pragma once

#include "store/delivered.h"
#include "view/outline.h"
#include "view/reverts.h"

/* What all editions with one cut-off share. */
typedef struct {
    gint64 cutoff;
    const Selection *selection;
    const Reverts *reverts;
    DeliveredMarks marks;
    const GPtrArray *caveats; /* as in a View */
} EditionPeriod;

typedef struct {
    Digest *digest;
    Digest *earlier; /* the breakages from before the period */
    Outline *outline;
    GPtrArray *too_late;       /* const Report *: counted, and not listed */
    GPtrArray *reverts;        /* const Revert * */
    GPtrArray *listed_reverts; /* those of them that get an entry of their own */
    GPtrArray *set_aside;      /* const SetAside * */
    gboolean filtered;         /* no rule asks for everything */
    GHashTable *own_builders;  /* as in a View */
    gboolean is_due;           /* it has news that no alert has given, and so is worth a mail */
} Contents;

/* What the editions of one period may list or count. */
typedef struct {
    Window reports;
    Window late; /* of these reports, only those whose serial is above `late_after` */
    gint64 late_after;
    Window reverts;
} ContentsReach;

/* Widens `reach` to all that the recipient's next edition needs. */
void contents_widen(Store *store, const Recipient *recipient, ContentsReach *reach);

Contents *contents_choose(Store *store, const EditionPeriod *period, const Recipient *recipient);
void contents_free(Contents *contents);

/* Two contents with equal keys tell the same, if their period and filters are the same too. */
char *contents_key(const Contents *contents);

/* Records everything as delivered. Call it inside a transaction. */
void contents_record(Store *store, const Contents *contents, const Recipient *recipient);
