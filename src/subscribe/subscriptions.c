#include "subscribe/subscriptions.h"

#include "base/error.h"
#include "base/list.h"
#include "store/recipients.h"
#include "store/requests.h"

#define SELF_SERVED_RULES_MAX 50

Recipient *subscriptions_find(const Context *context, const char *address)
{
    g_autoptr(Recipient) known = recipients_find(context->store, address);
    return known && known->rules->len ? g_steal_pointer(&known) : NULL;
}

Preferences subscriptions_preferences(const Context *context, const Recipient *subscriber)
{
    Preferences defaults = config_preferences(context->config), all = PREFERENCES_UNSET;
    recipient_merge_preferences(&all, &defaults);
    recipient_merge_preferences(&all, &subscriber->preferences);
    return all;
}

int subscriptions_rule_number(const Recipient *subscriber, const Filter *filter)
{
    g_autofree char *wanted = filter_to_options(filter);
    EACH (const Rule, rule, subscriber->rules) {
        g_autofree char *options = filter_to_options(rule->filter);
        if (g_ascii_strcasecmp(options, wanted) == 0)
            return rule->number;
    }
    return -1;
}

static gboolean remove_rules(const Context *context, const Recipient *subscriber,
                             const Change *change, GError **error)
{
    int number =
        change->filter ? subscriptions_rule_number(subscriber, change->filter) : change->rule;
    if (recipients_unsubscribe(context->store, subscriber->address, number))
        return TRUE;
    g_autoptr(GPtrArray) numbers = list_new(g_free);
    EACH (const Rule, rule, subscriber->rules)
        g_ptr_array_add(numbers, g_strdup_printf("%d", rule->number));
    g_autofree char *choices = list_join(numbers, ", ");
    g_autofree char *wanted =
        change->filter ? filter_describe(change->filter) : g_strdup_printf("%d", change->rule);
    return error_set(error, ERROR_NO_INPUT, "%s has no rule %s; choose rule %s",
                     subscriber->address, wanted, choices);
}

gboolean subscriptions_apply(const Context *context, const char *address, const Change *change,
                             GError **error)
{
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    if (change->removes)
        return subscriber ? remove_rules(context, subscriber, change, error)
                          : error_set(error, ERROR_NO_INPUT, "%s is not subscribed", address);
    gboolean keeps_rules = subscriber && change_has_preferences(change) && !change->alert;
    g_autoptr(Filter) everything = keeps_rules ? NULL : filter_new();
    Preferences defaults = config_preferences(context->config);
    int rule =
        recipients_subscribe(context->store, address, change->filter ? change->filter : everything,
                             &change->preferences, &defaults, context->now);
    recipients_set_alert(context->store, address, rule, change->alert);
    return TRUE;
}

static guint count_rules(const Context *context, const char *address)
{
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    return subscriber ? subscriber->rules->len : 0;
}

gboolean subscriptions_apply_all(const Context *context, const char *address,
                                 const GPtrArray *changes, GError **error)
{
    guint before = count_rules(context, address);
    gboolean applied = TRUE;
    store_begin(context->store);
    EACH (const Change, change, changes)
        applied = applied && subscriptions_apply(context, address, change, error);
    if (applied && count_rules(context, address) > MAX(before, SELF_SERVED_RULES_MAX))
        applied =
            error_set(error, ERROR_USAGE,
                      "an address can have %d rules; remove one, or put several values in one",
                      SELF_SERVED_RULES_MAX);
    if (applied)
        return store_commit(context->store, error);
    store_rollback(context->store);
    return FALSE;
}

char *subscriptions_sign(const Context *context, const Token *token, const char *address)
{
    g_autofree char *key = store_get(context->store, "token_key");
    /* Without a key the store has failed, and what is signed here is never committed. */
    return token_sign(token, address, key ? key : "");
}

static char *address_of_row(const Context *context, const Token *claim)
{
    if (claim->purpose == TOKEN_CONFIRM)
        return requests_address(context->store, claim->row);
    g_autoptr(Recipient) holder = recipients_get(context->store, claim->row);
    return holder ? g_strdup(holder->address) : NULL;
}

char *subscriptions_token_address(const Context *context, const char *token, TokenPurpose purpose,
                                  gint64 *row)
{
    Token claim;
    if (!token_peek(token, &claim))
        return NULL;
    g_autofree char *key = store_get(context->store, "token_key");
    g_autofree char *address = address_of_row(context, &claim);
    if (!key || !token_verify(token, purpose, address ? address : "", key, context->now))
        return NULL;
    if (row)
        *row = claim.row;
    return g_steal_pointer(&address);
}
