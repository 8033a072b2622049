#include "deliver/suspension.h"

#include "base/moment.h"
#include "base/pattern.h"
#include "store/recipients.h"
#include "store/refusals.h"

#define SUSPEND_AFTER WEEK

/* The first status that says anything. Gateways wrap the real one in 5.0.0 or 5.1.0. */
static char *precise_status(const char *words)
{
    static Pattern status =
        PATTERN("(?<![\\d.])(?!5\\.[01]\\.0\\b)([45]\\.[0-7]\\.\\d{1,3})(?!\\.?\\d)");
    return pattern_capture(&status, words, 1);
}

RefusalKind suspension_classify(const char *words)
{
    static Pattern address = PATTERN("(?<![^\\s<>])[^\\s<>@]++@[^\\s<>]++");
    static Pattern dead_status = PATTERN("^5\\.1\\.(?:[1236]|10)$");
    /* Providers use these for unknown and disabled accounts, and for much else. */
    static Pattern unsure_status = PATTERN("^5\\.(?:1\\.[45]|2\\.[01]|4\\.[0-46]|5\\.[0-4])$");
    /* Servers say this in reply to RCPT too. If it counted against the recipient, one mistake in
     * the config would suspend every subscriber. */
    static Pattern names_sender =
        PATTERN("(?i)\\bsender(?:'s)? (?:address|domain|rejected|denied|verif)");
    static Pattern other_reason = PATTERN(
        "(?i)(?:block|black|deny) ?list|\\b(?:blocked|banned|dnsbl|rbl|spf|dkim|dmarc|helo|ehlo|"
        "ptr|rdns|reverse|reputation|policy|relay(?:ing)? (?:access|denied|not)|virus|quota|"
        "limits?|full|too (?:big|large|many))\\b|spam|authenticat");
    static Pattern unknown_user =
        PATTERN("(?i)(?:unknown|no such|invalid) (?:user|recipient|mailbox)|"
                "(?:user|recipient|mailbox|account) (?:unknown|not found|does not exist)");

    g_autofree char *plain = pattern_replace(&address, words, "");
    g_autofree char *status = precise_status(plain);
    if (pattern_test(&names_sender, plain) || (status && *status == '4'))
        return REFUSAL_OTHER;
    if (pattern_test(&dead_status, status))
        return REFUSAL_FINAL;
    if (pattern_test(&unknown_user, plain))
        return REFUSAL_MAYBE_DEAD;
    return (status && !pattern_test(&unsure_status, status)) || pattern_test(&other_reason, plain)
               ? REFUSAL_OTHER
               : REFUSAL_MAYBE_DEAD;
}

/* If others are refused too, the fault is probably ours. With nobody to compare, only a bounce
 * counts: a refusal by our own server may come from its configuration. */
static gboolean has_failed_alone(const Context *context, const RefusalEvent *event)
{
    gint64 since = refusals_since(context->store, event->address);
    if (!since || context->now - since < SUSPEND_AFTER)
        return FALSE;
    OtherAddresses others = refusals_of_others(context->store, event->address, since);
    return others.any_accepted || (event->is_bounce && !others.any_refused);
}

gboolean suspension_handle(const Context *context, const RefusalEvent *event)
{
    Store *store = context->store;
    refusals_add(store, event->address, event->kind != REFUSAL_OTHER, context->now);
    if (event->kind == REFUSAL_OTHER ||
        (event->kind == REFUSAL_MAYBE_DEAD && !has_failed_alone(context, event)))
        return FALSE;
    g_autofree char *why =
        g_strconcat(event->kind == REFUSAL_MAYBE_DEAD ? "no mail has got through for a week; " : "",
                    event->why, NULL);
    if (recipients_suspend(store, event->address, why))
        g_warning("suspended %s: %s", event->address, why);
    refusals_forgive(store, event->address);
    return TRUE;
}
