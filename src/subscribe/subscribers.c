#include "subscribe/subscribers.h"

#include "base/csv.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "model/address.h"
#include "store/recipients.h"
#include "subscribe/access.h"

const char *const subscribers_format_names[] = {"text", "json", "csv", NULL};

const char *const subscribers_columns[] = {
    "address",  "rule",  "filter",    "format",    "every", "at",
    "timezone", "state", "suspended", "last_sent", "alert", NULL,
};

static const char *state_of(const Recipient *subscriber)
{
    return subscriber->suspended ? "suspended" : subscriber->waiting ? "waiting" : "active";
}

char *subscribers_describe_schedule(const Preferences *all)
{
    return g_strdup_printf("%s at %02d:%02d %s, as %s",
                           all->every == EVERY_WEEK ? "on Mondays" : "daily", all->at / 60,
                           all->at % 60, g_time_zone_get_identifier(all->zone),
                           all->format == FORMAT_BOTH   ? "text and HTML"
                           : all->format == FORMAT_HTML ? "HTML"
                                                        : "text");
}

static void put_rule(cJSON *entry, const Rule *rule, RulePreview *preview)
{
    json_put_number(entry, "number", rule->number);
    json_take_text(entry, "description", filter_describe(rule->filter));
    json_take_text(entry, "options", filter_to_options(rule->filter));
    cJSON *filters = json_put_object(entry, "filters");
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        if (filter_has(rule->filter, key))
            json_put_strings(filters, filter_key_names[key], rule->filter->values[key]);
    json_put_time(entry, "floor", rule->floor);
    json_put_flag(entry, "alert", rule->alert);
    if (preview)
        rule_preview_put(preview, entry, rule->filter);
}

/* JSON and templates share this model. Its preferences are those in effect. */
static cJSON *subscriber_json(const Context *context, const Recipient *subscriber,
                              RulePreview *preview)
{
    cJSON *model = cJSON_CreateObject();
    json_put_text(model, "address", subscriber->address);
    Preferences all = subscriptions_preferences(context, subscriber);
    for (int i = 0; recipient_preference_names[i]; i++)
        json_take_text(model, recipient_preference_names[i], recipient_preference_text(&all, i));
    json_take_text(model, "schedule", subscribers_describe_schedule(&all));
    json_put_text(model, "state", state_of(subscriber));
    json_put_text(model, "suspended", subscriber->suspended);
    json_put_time(model, "last_sent", subscriber->last_sent);
    cJSON *rules = json_put_array(model, "rules");
    EACH (const Rule, rule, subscriber->rules)
        put_rule(json_append_object(rules), rule, preview);
    return model;
}

static char *describe(const Context *context, const Recipient *subscriber)
{
    Preferences all = subscriptions_preferences(context, subscriber);
    g_autofree char *schedule = subscribers_describe_schedule(&all);
    g_autofree char *sent =
        moment_format(subscriber->last_sent, context->config->digest.timezone, "%Y-%m-%d %H:%M %Z");
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_append_printf(out, "%s: %s\n", subscriber->address, schedule);
    EACH (const Rule, rule, subscriber->rules) {
        g_autofree char *words = filter_describe(rule->filter);
        g_string_append_printf(out, "  rule %d: %s%s\n", rule->number, words,
                               rule->alert ? ", with alerts" : "");
    }
    g_string_append_printf(out, "  %s, last sent %s\n", state_of(subscriber),
                           subscriber->last_sent ? sent : "never");
    if (subscriber->suspended)
        g_string_append_printf(out, "    %s\n", subscriber->suspended);
    if (subscriber->problem)
        g_string_append_printf(out, "    %s\n", subscriber->problem);
    return text_clean(out->str, -1);
}

static char *as_text(const Context *context, const GPtrArray *subscribers)
{
    GString *out = g_string_new(subscribers->len ? NULL : "No subscribers.\n");
    EACH (const Recipient, subscriber, subscribers) {
        g_autofree char *entry = describe(context, subscriber);
        g_string_append(out, entry);
    }
    return g_string_free(out, FALSE);
}

static char *as_json(const Context *context, const GPtrArray *subscribers)
{
    g_autoptr(cJSON) all = cJSON_CreateArray();
    EACH (const Recipient, subscriber, subscribers) {
        cJSON *model = subscriber_json(context, subscriber, NULL);
        json_put_text(model, "problem", subscriber->problem);
        cJSON_AddItemToArray(all, model);
    }
    return json_print(all, TRUE);
}

/* Preferences that follow the config stay empty, so that they still do after an import. */
static void append_row(GString *out, const Recipient *subscriber, const Rule *rule)
{
    g_autoptr(GPtrArray) cells = list_new(g_free);
    g_ptr_array_add(cells, g_strdup(subscriber->address));
    g_ptr_array_add(cells, g_strdup_printf("%d", rule->number));
    g_ptr_array_add(cells, filter_is_empty(rule->filter) ? g_strdup("everything")
                                                         : filter_to_options(rule->filter));
    for (int i = 0; recipient_preference_names[i]; i++)
        g_ptr_array_add(cells, recipient_preference_text(&subscriber->preferences, i));
    g_ptr_array_add(cells, g_strdup(state_of(subscriber)));
    g_ptr_array_add(cells, g_strdup(subscriber->suspended));
    g_ptr_array_add(cells, subscriber->last_sent ? moment_iso(subscriber->last_sent) : NULL);
    g_ptr_array_add(cells, g_strdup(rule->alert ? "yes" : "no"));
    csv_append_row(out, (const char *const *)cells->pdata, cells->len);
}

static char *as_csv(const GPtrArray *subscribers)
{
    GString *out = g_string_new(NULL);
    csv_append_row(out, subscribers_columns, G_N_ELEMENTS(subscribers_columns) - 1);
    EACH (const Recipient, subscriber, subscribers)
        EACH (const Rule, rule, subscriber->rules)
            append_row(out, subscriber, rule);
    return g_string_free(out, FALSE);
}

char *subscribers_print(const Context *context, SubscribersFormat format)
{
    g_autoptr(GPtrArray) subscribers = recipients_all(context->store);
    if (subscribers->len && ((const Recipient *)subscribers->pdata[0])->is_list)
        g_ptr_array_remove_index(subscribers, 0);
    if (format == SUBSCRIBERS_CSV)
        return as_csv(subscribers);
    return format == SUBSCRIBERS_JSON ? as_json(context, subscribers)
                                      : as_text(context, subscribers);
}

/* On the command line, no filter means everything. But turning alerts off subscribes nobody. */
static gboolean starts_with_everything(const Context *context, const char *address,
                                       const Change *change)
{
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    return !subscriber && change_only_adjusts(change) &&
           (change->alert != ALERT_OFF || change_has_preferences(change));
}

char *subscribers_change(const Context *context, const char *address, const Change *change,
                         GError **error)
{
    g_autoptr(GError) refusal = NULL;
    store_begin(context->store);
    g_autoptr(Filter) everything = filter_new();
    Change meant = *change;
    if (starts_with_everything(context, address, change))
        meant.filter = everything;
    subscriptions_apply(context, address, &meant, &refusal);
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    g_autoptr(RulePreview) preview = rule_preview_new(context);
    if (change->filter) {
        change->filter->subscriber = address;
        rule_preview_warn(preview, change->filter, "");
    }
    if (!store_commit(context->store, error) || !error_propagate(error, g_steal_pointer(&refusal)))
        return NULL;
    return subscriber ? describe(context, subscriber)
                      : g_strconcat(address, " is unsubscribed.\n", NULL);
}

cJSON *subscribers_new_model(const Config *config)
{
    cJSON *model = cJSON_CreateObject();
    const char *mailbox = config->subscriptions.address;
    char *name = config->digest.from ? address_display_name(config->digest.from) : NULL;
    json_take_text(model, "service", name ? name : g_strdup("CI digest"));
    json_take_text(model, "command_address", mailbox ? address_as_typed(mailbox, NULL) : NULL);
    json_put_text(model, "subscribe_url", config->subscriptions.url);
    return model;
}

static void put_next_edition(cJSON *model, const Context *context, const Recipient *subscriber)
{
    Schedule schedule = subscriptions_schedule(context, subscriber);
    gint64 next = schedule_next_cutoff(&schedule, MAX(context->now, subscriber->last_cutoff));
    g_autofree char *time = moment_format(next, schedule.zone, "%a %-d %b at %H:%M");
    json_take_text(model, "next_edition",
                   g_strconcat(time, " ", g_time_zone_get_identifier(schedule.zone), NULL));
    json_put_flag(model, "catching_up",
                  subscriber->last_cutoff < schedule_cutoff(&schedule, context->now));
}

void subscribers_put_subscription(cJSON *model, const Context *context, const Recipient *subscriber,
                                  RulePreview *preview)
{
    if (!subscriber)
        return;
    cJSON *object = subscriber_json(context, subscriber, preview);
    json_put(model, "subscriber", object);
    if (!subscriber->suspended)
        put_next_edition(object, context, subscriber);
    g_autofree char *token = access_token(context, subscriber, TOKEN_MANAGE, NULL);
    json_put_text(model, "manage_token", token);
    json_take_text(model, "manage_url", access_url(context->config, "manage=", token));
}
