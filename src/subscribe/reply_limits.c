#include "subscribe/reply_limits.h"

#include "base/error.h"
#include "base/pattern.h"
#include "mail/auto_reply.h"
#include "model/address.h"
#include "store/requests.h"
#include "subscribe/subscriptions.h"

#define PROVEN_REPLIES_A_DAY 20 /* ends a loop with a responder that quotes our token */
#define REPEAT_AFTER HOUR

/* a.da+1@ and ada+2@ reach one person at most providers. */
static char *mailbox_of(const char *address)
{
    static Pattern decoration = PATTERN("\\+[^@]*(?=@)|\\.(?=[^@]*@)");
    return pattern_replace(&decoration, address, "");
}

/* A token that was mailed to the list would be public, and mail to ourselves would loop. */
static gboolean is_one_of_ours(const Config *config, const char *address)
{
    const char *ours[] = {config->digest.to, config->digest.from, config->subscriptions.address};
    g_autofree char *mailbox = mailbox_of(address);
    for (gsize i = 0; i < G_N_ELEMENTS(ours); i++) {
        g_autofree char *bare = ours[i] ? address_parse(ours[i], NULL) : NULL;
        g_autofree char *our_mailbox = bare ? mailbox_of(bare) : NULL;
        if (g_strcmp0(our_mailbox, mailbox) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean reply_limits_check_address(const Config *config, const char *address, GError **error)
{
    if (is_one_of_ours(config, address) || auto_reply_is_robot_address(address))
        return error_set(error, ERROR_USAGE,
                         "a list or a program reads addresses like %s, so we do not mail it; use "
                         "your own, or ask the operator to subscribe this one",
                         address);
    return TRUE;
}

gint64 reply_limits_used_up_until(const Context *context)
{
    return requests_limit_ends(context->store, NULL, FALSE,
                               context->config->subscriptions.confirmations_per_day, context->now);
}

gint64 reply_limits_refuse_until(const Context *context, const char *address, const char *content)
{
    g_autofree char *mailbox = mailbox_of(address);
    ReplyRecord record = {address, mailbox, FALSE, content};
    return requests_was_sent(context->store, &record, context->now - REPEAT_AFTER)
               ? 0
               : requests_limit_ends(context->store, mailbox, FALSE,
                                     context->config->subscriptions.confirmations_per_address,
                                     context->now);
}

gboolean reply_limits_take(const Context *context, const char *address, ReplyKind kind,
                           const char *content)
{
    const Config *config = context->config;
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    /* A subscriber's status mails hold the manage link, and have an allowance of their own. A
     * stranger therefore cannot use up the allowance without having that link sent. */
    g_autofree char *allowance = subscriber && kind == REPLY_STATUS
                                     ? g_strconcat("status ", address, NULL)
                                     : mailbox_of(address);
    ReplyRecord record = {address, allowance, kind == REPLY_PROVEN, content};
    int each =
        record.proven ? PROVEN_REPLIES_A_DAY : config->subscriptions.confirmations_per_address;
    if (!reply_limits_check_address(config, address, NULL)) {
        g_message("no reply to %s: a list or a program reads that address", address);
    } else if (requests_was_sent(context->store, &record, context->now - REPEAT_AFTER)) {
        g_info("no reply to %s: it has just had the same one", address);
    } else if (requests_limit_ends(context->store, allowance, record.proven, each, context->now)) {
        g_message("no reply to %s: it has had %d in a day", address, each);
    } else if (!record.proven && !subscriber && reply_limits_used_up_until(context)) {
        g_warning("no reply to %s: %d have gone out in a day; if they were all wanted, raise "
                  "confirmations_per_day in [subscriptions]",
                  address, config->subscriptions.confirmations_per_day);
    } else {
        requests_note_reply(context->store, &record, context->now);
        return TRUE;
    }
    return FALSE;
}
