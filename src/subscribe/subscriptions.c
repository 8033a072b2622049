#include "subscribe/subscriptions.h"

#include "base/error.h"
#include "base/list.h"
#include "store/recipients.h"

#define SELF_SERVED_RULES_MAX 50
#define SELF_SERVED_VALUES_MAX 500 /* each is tried on each report, in each run */

Recipient *subscriptions_find(const Context *context, const char *address)
{
    g_autoptr(Recipient) known = recipients_find(context->store, address);
    return known && known->rules->len ? g_steal_pointer(&known) : NULL;
}

Preferences subscriptions_preferences(const Context *context, const Recipient *recipient)
{
    Preferences defaults = config_preferences(context->config);
    return recipient_with_defaults(&recipient->preferences, &defaults);
}

Schedule subscriptions_schedule(const Context *context, const Recipient *recipient)
{
    Preferences all = subscriptions_preferences(context, recipient);
    return recipient_schedule(&all);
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

const Rule *subscriptions_rule(const Recipient *subscriber, int number)
{
    EACH (const Rule, rule, subscriber->rules)
        if (rule->number == number)
            return rule;
    return NULL;
}

/* Returns the number of the existing rule that `change` names, 0 for all of them, or -1. */
static int named_rule(const Recipient *subscriber, const Change *change, GError **error)
{
    int number = change->rule || !change->filter
                     ? change->rule
                     : subscriptions_rule_number(subscriber, change->filter);
    if (number == 0 || subscriptions_rule(subscriber, number))
        return number;
    g_autoptr(GPtrArray) numbers = list_new(g_free);
    EACH (const Rule, rule, subscriber->rules)
        g_ptr_array_add(numbers, g_strdup_printf("%d", rule->number));
    g_autofree char *choices = list_join(numbers, ", ");
    g_autofree char *wanted =
        change->rule ? g_strdup_printf("%d", change->rule) : filter_describe(change->filter);
    error_set(error, ERROR_NO_INPUT, "%s has no rule %s; choose rule %s", subscriber->address,
              wanted, choices);
    return -1;
}

gboolean subscriptions_apply(const Context *context, const char *address, const Change *change,
                             GError **error)
{
    Store *store = context->store;
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    int rule = 0;
    if (change->removes || change->rule || change_only_adjusts(change)) {
        if (!subscriber)
            return error_set(error, ERROR_NO_INPUT, "%s is not subscribed", address);
        rule = named_rule(subscriber, change, error);
        if (rule < 0)
            return FALSE;
    }
    if (change->removes && !change->alert) {
        recipients_unsubscribe(store, address, rule);
    } else if (!change->removes) {
        if (rule)
            recipients_edit_rule(store, address, rule, change->filter);
        g_autoptr(Filter) everything = change_only_adjusts(change) ? NULL : filter_new();
        Preferences defaults = config_preferences(context->config);
        rule = recipients_subscribe(store, address, change->filter ? change->filter : everything,
                                    &change->preferences, &defaults, context->now);
    }
    if (change->alert)
        recipients_set_alert(store, address, rule, change->alert == ALERT_ON);
    return TRUE;
}

typedef struct {
    guint rules;
    guint values;
} RuleCounts;

static RuleCounts count_rules(const Context *context, const char *address)
{
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    RuleCounts counts = {subscriber ? subscriber->rules->len : 0, 0};
    for (guint i = 0; i < counts.rules; i++)
        counts.values += filter_count_values(((const Rule *)subscriber->rules->pdata[i])->filter);
    return counts;
}

/* An address that the operator has put over a limit may stay there. */
static gboolean check_limits(RuleCounts before, RuleCounts after, GError **error)
{
    if (after.rules > MAX(before.rules, SELF_SERVED_RULES_MAX))
        return error_set(error, ERROR_USAGE,
                         "an address can have %d rules; remove one, or put several values in one",
                         SELF_SERVED_RULES_MAX);
    if (after.values > MAX(before.values, SELF_SERVED_VALUES_MAX))
        return error_set(
            error, ERROR_USAGE,
            "an address can have %d values in all its rules; use * or a folder for several",
            SELF_SERVED_VALUES_MAX);
    return TRUE;
}

/* Removing the only rule and then adding one is an edit, and must not end the subscription in
 * between. Returns that rule's number, or 0. */
static int replaced_rule(const Context *context, const char *address, const Change *removal,
                         const Change *next)
{
    if (!removal->removes || removal->alert || !next || next->removes || !next->filter)
        return 0;
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    return subscriber && subscriber->rules->len == 1 ? MAX(named_rule(subscriber, removal, NULL), 0)
                                                     : 0;
}

static gboolean apply_each(const Context *context, const char *address, const GPtrArray *changes,
                           GError **error)
{
    for (guint i = 0; i < changes->len; i++) {
        const Change *next = i + 1 < changes->len ? changes->pdata[i + 1] : NULL;
        int replaced = replaced_rule(context, address, changes->pdata[i], next);
        Change change = *(const Change *)changes->pdata[replaced ? ++i : i];
        change.rule = replaced ? replaced : change.rule;
        if (!subscriptions_apply(context, address, &change, error))
            return FALSE;
    }
    return TRUE;
}

gboolean subscriptions_apply_all(const Context *context, const char *address,
                                 const GPtrArray *changes, GError **error)
{
    RuleCounts before = count_rules(context, address);
    store_begin(context->store);
    if (apply_each(context, address, changes, error) &&
        check_limits(before, count_rules(context, address), error))
        return store_commit(context->store, error);
    store_rollback(context->store);
    return FALSE;
}

gboolean subscriptions_removes_last_rule(const Recipient *subscriber, const GPtrArray *changes)
{
    guint removed = 0;
    EACH (const Change, change, changes) {
        if (!subscriber || !change->removes)
            return FALSE;
        removed += !change->alert && named_rule(subscriber, change, NULL) > 0;
    }
    return subscriber && removed >= subscriber->rules->len;
}
