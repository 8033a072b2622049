/* The pages on which a subscriber edits or ends the subscription: "?manage=TOKEN" and
 * "?unsubscribe=TOKEN". */
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/text.h"
#include "store/recipients.h"
#include "subscribe/subscribers.h"
#include "subscribe/web_form.h"
#include "subscribe/web_page.h"

typedef enum { ADD, EDIT, REMOVE, PREFERENCES, RESUME, LEAVE } ManageAction;

static const char *const action_names[] = {"add",    "edit",  "remove", "preferences",
                                           "resume", "leave", NULL};

/* 0 if the fields name none. */
static int rule_number(GHashTable *fields)
{
    gint64 number = 0;
    g_ascii_string_to_signed(web_request_field(fields, "rule"), 10, 1, G_MAXINT, &number, NULL);
    return (int)number;
}

static gboolean read_edit(GHashTable *form, const Recipient *subscriber, Change *change,
                          GError **error)
{
    change->rule = rule_number(form);
    if (!subscriptions_rule(subscriber, change->rule))
        return error_set(error, ERROR_USAGE, "that rule has been removed meanwhile");
    if (!web_form_read_rule(form, change, error))
        return FALSE;
    int same = subscriptions_rule_number(subscriber, change->filter);
    return same < 0 || same == change->rule ||
           error_set(error, ERROR_USAGE,
                     "rule %d has these filters already; remove rule %d if you do not need both",
                     same, change->rule);
}

static gboolean read_removal(GHashTable *form, const Recipient *subscriber, Change *change,
                             GError **error)
{
    int number = rule_number(form);
    if (number == 0 || number > subscriber->last_rule)
        return error_set(error, ERROR_USAGE, "there is no such rule");
    if (!subscriptions_rule(subscriber, number)) /* the button was pressed twice */
        return TRUE;
    if (subscriber->rules->len == 1)
        return error_set(error, ERROR_USAGE,
                         "removing your only rule would end the subscription; edit the rule, or "
                         "press Unsubscribe");
    change->removes = TRUE;
    change->rule = number;
    return TRUE;
}

/* Leaves `change` empty if there is nothing to do. */
static gboolean read_action(const WebPage *page, int action, Change *change, GError **error)
{
    GHashTable *form = page->form;
    const Recipient *subscriber = page->subscriber;
    Preferences shown = subscriptions_preferences(page->context, subscriber);
    switch (action) {
    case ADD:
        return web_form_read_rule(form, change, error);
    case EDIT:
        return read_edit(form, subscriber, change, error);
    case REMOVE:
        return read_removal(form, subscriber, change, error);
    case PREFERENCES:
        return web_form_read_preferences(form, &shown, change, error);
    case RESUME:
        /* Adding a rule that is there already does nothing but lift a suspension. */
        change_ensure_filter(change);
        filter_extend(change->filter, ((const Rule *)subscriber->rules->pdata[0])->filter);
        return TRUE;
    case LEAVE:
        change->removes = TRUE;
        return TRUE;
    default:
        return error_set(error, ERROR_USAGE, "the form names no action; use one of its buttons");
    }
}

static gboolean post(WebPage *page, G_GNUC_UNUSED GError **error)
{
    /* Someone who has left comes back only by a confirmation, whoever holds their old link. */
    if (!page->subscriber)
        return TRUE;
    int action = text_choice(web_request_field(page->form, "action"), action_names);
    g_autoptr(Change) change = change_new();
    g_autoptr(GError) refusal = NULL;
    gboolean is_valid = read_action(page, action, change, &refusal);
    int existing = is_valid && action == ADD
                       ? subscriptions_rule_number(page->subscriber, change->filter)
                       : -1;
    if (existing > 0 && change->alert == ALERT_OFF) /* only editing a rule turns its alerts off */
        change->alert = ALERT_UNCHANGED;
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    if (!change_is_empty(change))
        g_ptr_array_add(changes, change);
    if (!is_valid || !subscriptions_apply_all(page->context, page->address, changes, &refusal)) {
        web_page_refuse(page, refusal->message);
        return TRUE;
    }
    int rule = action != ADD  ? rule_number(page->form)
               : existing > 0 ? existing
                              : page->subscriber->last_rule + 1;
    g_autofree char *number = g_strdup_printf("%d", rule);
    web_page_set(page, "done", action_names[action]);
    web_page_set(page, "exists", existing > 0 ? "yes" : "");
    web_page_set(page, "rule", rule ? number : "");
    return TRUE;
}

/* The Back button can return to a page whose news no longer holds, and then this gives NULL. */
static char *notice_of(GHashTable *query, const Recipient *subscriber)
{
    int number = rule_number(query);
    const Rule *rule = subscriptions_rule(subscriber, number);
    switch (text_choice(web_request_field(query, "done"), action_names)) {
    case ADD:
        if (rule && *web_request_field(query, "exists"))
            return g_strdup_printf("You have that rule already: it is rule %d.", number);
        return rule ? g_strdup_printf("Rule %d is added.", number) : NULL;
    case EDIT:
        return rule ? g_strdup_printf("Rule %d is saved.", number) : NULL;
    case REMOVE:
        return rule ? NULL : g_strdup_printf("Rule %d is removed.", number);
    case PREFERENCES:
        return g_strdup("Your schedule is saved.");
    case RESUME:
        return subscriber->suspended ? NULL : g_strdup("Delivery is resumed.");
    default:
        return NULL;
    }
}

/* Each form has a page of its own, so that sending one never discards what was typed in another. */
static void show(WebPage *page)
{
    const Recipient *subscriber = page->subscriber;
    if (!subscriber) {
        web_page_unsubscribed(page);
        return;
    }
    int action = text_choice(web_request_field(page->query, "action"), action_names);
    const Rule *edited =
        action == EDIT ? subscriptions_rule(subscriber, rule_number(page->query)) : NULL;
    gboolean overview = action != ADD && action != PREFERENCES && !edited;
    GHashTable *typed = web_page_problem(page) ? page->query : NULL;
    g_autofree char *editing = edited ? g_strdup_printf("Edit rule %d", edited->number) : NULL;
    web_page_show(page, "subscribe/manage.html",
                  overview        ? "Your subscription"
                  : edited        ? editing
                  : action == ADD ? "Add a rule"
                                  : "Change your schedule");
    cJSON *model = page->model;
    json_take_text(model, "notice", notice_of(page->query, subscriber));
    json_put_flag(model, "overview", overview);
    json_put_flag(model, "adding", action == ADD);
    json_put_flag(model, "scheduling", action == PREFERENCES);
    json_put_flag(model, "only_rule", subscriber->rules->len == 1);
    subscribers_put_subscription(model, page->context, subscriber,
                                 overview || edited ? page->preview : NULL);
    Preferences shown = subscriptions_preferences(page->context, subscriber);
    web_form_put_rule(model, action == ADD ? typed : NULL, NULL);
    web_form_put_preferences(model, action == PREFERENCES ? typed : NULL, &shown);
    web_form_suggest(page);

    cJSON *entry = cJSON_GetObjectItem(cJSON_GetObjectItem(model, "subscriber"), "rules")->child;
    EACH (const Rule, rule, subscriber->rules) {
        web_form_put_rule(entry, rule == edited ? typed : NULL, rule);
        json_put_flag(entry, "editing", rule == edited);
        entry = entry->next;
    }
}

const WebRoute manage_route = {"manage", TOKEN_MANAGE, post, show};

static gboolean post_unsubscribe(WebPage *page, G_GNUC_UNUSED GError **error)
{
    recipients_unsubscribe(page->context->store, page->address, 0);
    return TRUE;
}

static void show_unsubscribe(WebPage *page)
{
    if (page->subscriber)
        web_page_show(page, "subscribe/unsubscribe.html", "Unsubscribe");
    else
        web_page_unsubscribed(page);
}

const WebRoute unsubscribe_route = {"unsubscribe", TOKEN_UNSUBSCRIBE, post_unsubscribe,
                                    show_unsubscribe};
