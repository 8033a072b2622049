#include "subscribe/bounces.h"

#include "base/list.h"
#include "deliver/suspension.h"
#include "model/address.h"
#include "store/outbox.h"
#include "store/refusals.h"
#include "subscribe/access.h"

/* A report proves itself by a secret that only the recipient and the servers on the way have seen:
 * the mail's ID, or the subscriber's token. Returns that recipient, or NULL, and adds the mail to
 * `ids`. A token is in all of a subscriber's mails, so the date chooses among them. */
static char *proven_recipient(const Context *context, const Bounce *bounce, GPtrArray *ids)
{
    EACH (const char, id, bounce->message_ids) {
        char *address = outbox_sent_to(context->store, id);
        if (address) {
            g_ptr_array_add(ids, g_strdup(id));
            return address;
        }
    }
    EACH (const char, token, bounce->tokens) {
        char *address = access_address(context, token, TOKEN_UNSUBSCRIBE, NULL);
        if (address) {
            gint64 date = bounce->date ? bounce->date : context->now;
            g_ptr_array_extend_and_steal(ids, outbox_sent_near(context->store, address, date));
            return address;
        }
    }
    return NULL;
}

static gboolean is_list(const Config *config, const char *address)
{
    g_autofree char *list = config->digest.to ? address_as_typed(config->digest.to, NULL) : NULL;
    return list && g_ascii_strcasecmp(list, address) == 0;
}

/* The refusal that names `address`, or else that of an address to which it forwards. */
static const Refusal *refusal_of(const Bounce *bounce, const char *address, gboolean *forwarded)
{
    const Refusal *other = NULL;
    EACH (const Refusal, refusal, bounce->refusals)
        EACH (const char, named, refusal->addresses) {
            if (g_ascii_strcasecmp(named, address) == 0)
                return refusal;
            other = other ? other : refusal;
        }
    *forwarded = TRUE;
    return other;
}

static gboolean mark_bounced(Store *store, const GPtrArray *ids, RefusalKind kind)
{
    gboolean is_new = TRUE;
    EACH (const char, id, ids)
        is_new &= refusals_mark_bounced(store, id, kind == REFUSAL_FINAL);
    return is_new;
}

void bounces_handle(const Context *context, const Bounce *bounce)
{
    g_autoptr(GPtrArray) ids = list_new(g_free);
    g_autofree char *address = proven_recipient(context, bounce, ids);
    gboolean forwarded = FALSE;
    const Refusal *refusal = address && ids->len ? refusal_of(bounce, address, &forwarded) : NULL;
    if (!refusal && !(address && bounce->is_complaint))
        return;
    g_autofree char *why =
        refusal ? g_strconcat("a delivery report says ", refusal->reason, NULL)
                : g_strdup("the mail provider says that one of these mails was marked as spam");
    RefusalKind kind = refusal ? suspension_classify(refusal->reason) : REFUSAL_FINAL;
    /* The subscriber may have redirected just this one mail. */
    if (refusal && forwarded && kind == REFUSAL_FINAL)
        kind = REFUSAL_MAYBE_DEAD;
    /* The IDs of the list's mail are public, so they must suspend nobody. */
    if (is_list(context->config, address))
        kind = REFUSAL_OTHER;
    if (mark_bounced(context->store, ids, kind))
        suspension_handle(context, &(RefusalEvent){address, kind, why, TRUE});
}
