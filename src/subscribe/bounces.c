#include "subscribe/bounces.h"

#include "base/list.h"
#include "deliver/transfer.h"
#include "store/outbox.h"
#include "store/recipients.h"

static gboolean is_about(const Refusal *refusal, const char *address)
{
    return (refusal->original && g_ascii_strcasecmp(refusal->original, address) == 0) ||
           (refusal->final && g_ascii_strcasecmp(refusal->final, address) == 0);
}

/* Exim always gives the status 5.0.0, so only then does the server's text decide. */
static gboolean is_address_error(const Refusal *refusal)
{
    return (g_str_has_prefix(refusal->reason, "5.1.") ||
            g_str_has_prefix(refusal->reason, "5.0.0 ")) &&
           transfer_is_bad_address(refusal->reason);
}

/* Only the recipient and the servers on the way know the Message-ID of a subscriber's mail. */
void bounces_handle(const Context *context, const Bounce *bounce)
{
    EACH (const char, id, bounce->message_ids) {
        g_autofree char *address = outbox_sent_to(context->store, id);
        EACH (const Refusal, refusal, bounce->refusals) {
            if (!address || !is_about(refusal, address) || !is_address_error(refusal))
                continue;
            g_autofree char *why = g_strconcat("a delivery report says ", refusal->reason, NULL);
            if (recipients_suspend(context->store, address, why))
                g_warning("suspended %s: %s", address, why);
        }
    }
}
