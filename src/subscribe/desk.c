#include "subscribe/desk.h"

#include "base/error.h"
#include "base/list.h"
#include "store/recipients.h"
#include "store/requests.h"

#define SELF_SERVED_RULES_MAX 50

Recipient *desk_subscriber(const Desk *desk, const char *address)
{
    g_autoptr(Recipient) known = recipients_find(desk->store, address);
    return known && known->rules->len ? g_steal_pointer(&known) : NULL;
}

Preferences desk_preferences(const Desk *desk, const Recipient *subscriber)
{
    Preferences defaults = config_preferences(desk->config), all = PREFERENCES_UNSET;
    recipient_merge_preferences(&all, &defaults);
    recipient_merge_preferences(&all, &subscriber->preferences);
    return all;
}

int desk_rule_number(const Recipient *subscriber, const Filter *filter)
{
    g_autofree char *wanted = filter_to_options(filter);
    EACH (const Rule, rule, subscriber->rules) {
        g_autofree char *options = filter_to_options(rule->filter);
        if (g_ascii_strcasecmp(options, wanted) == 0)
            return rule->number;
    }
    return -1;
}

static gboolean remove_rules(const Desk *desk, const Recipient *subscriber, const Change *change,
                             GError **error)
{
    int number = change->filter ? desk_rule_number(subscriber, change->filter) : change->rule;
    if (recipients_unsubscribe(desk->store, subscriber->address, number))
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

gboolean desk_apply(const Desk *desk, const char *address, const Change *change, GError **error)
{
    g_autoptr(Recipient) subscriber = desk_subscriber(desk, address);
    if (change->removes)
        return subscriber ? remove_rules(desk, subscriber, change, error)
                          : error_set(error, ERROR_NO_INPUT, "%s is not subscribed", address);
    gboolean keeps_rules = subscriber && change_has_preferences(change);
    g_autoptr(Filter) everything = keeps_rules ? NULL : filter_new();
    Preferences defaults = config_preferences(desk->config);
    recipients_subscribe(desk->store, address, change->filter ? change->filter : everything,
                         &change->preferences, &defaults, desk->now);
    return TRUE;
}

static guint count_rules(const Desk *desk, const char *address)
{
    g_autoptr(Recipient) subscriber = desk_subscriber(desk, address);
    return subscriber ? subscriber->rules->len : 0;
}

gboolean desk_apply_all(const Desk *desk, const char *address, const GPtrArray *changes,
                        GError **error)
{
    guint before = count_rules(desk, address);
    gboolean applied = TRUE;
    store_begin(desk->store);
    EACH (const Change, change, changes)
        applied = applied && desk_apply(desk, address, change, error);
    if (applied && count_rules(desk, address) > MAX(before, SELF_SERVED_RULES_MAX))
        applied =
            error_set(error, ERROR_USAGE,
                      "an address can have %d rules; remove one, or put several values in one",
                      SELF_SERVED_RULES_MAX);
    if (applied)
        return store_commit(desk->store, error);
    store_rollback(desk->store);
    return FALSE;
}

char *desk_sign(const Desk *desk, const Token *token, const char *address)
{
    g_autofree char *key = store_get(desk->store, "token_key");
    /* Without a key the store has failed, and what is signed here is never committed. */
    return token_sign(token, address, key ? key : "");
}

static char *address_of_row(const Desk *desk, const Token *claim)
{
    if (claim->purpose == TOKEN_CONFIRM)
        return requests_address(desk->store, claim->row);
    g_autoptr(Recipient) holder = recipients_get(desk->store, claim->row);
    return holder ? g_strdup(holder->address) : NULL;
}

char *desk_token_address(const Desk *desk, const char *token, TokenPurpose purpose, gint64 *row)
{
    Token claim;
    if (!token_peek(token, &claim))
        return NULL;
    g_autofree char *key = store_get(desk->store, "token_key");
    g_autofree char *address = address_of_row(desk, &claim);
    if (!key || !token_verify(token, purpose, address ? address : "", key, desk->now))
        return NULL;
    if (row)
        *row = claim.row;
    return g_steal_pointer(&address);
}
