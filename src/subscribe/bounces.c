#include "subscribe/bounces.h"

#include "base/list.h"
#include "deliver/refusal.h"
#include "store/outbox.h"
#include "store/refusals.h"

static const Refusal *refusal_of(const Bounce *bounce, const char *address)
{
    EACH (const Refusal, refusal, bounce->refusals)
        EACH (const char, named, refusal->addresses)
            if (g_ascii_strcasecmp(named, address) == 0)
                return refusal;
    return NULL;
}

/* Only the recipient and the servers on the way know the Message-ID of a subscriber's mail. */
void bounces_handle(const Context *context, const Bounce *bounce)
{
    EACH (const char, id, bounce->message_ids) {
        g_autofree char *address = outbox_sent_to(context->store, id);
        const Refusal *refusal = address ? refusal_of(bounce, address) : NULL;
        if (!refusal)
            continue;
        g_autofree char *why = g_strconcat("a delivery report says ", refusal->reason, NULL);
        RefusalEvent event = {address, refusal_classify(refusal->reason), why, TRUE};
        if (refusals_mark_bounced(context->store, id) || event.kind == REFUSAL_DEAD_ADDRESS)
            refusal_handle(context, &event);
        return;
    }
}
