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

static Change *append_change(GPtrArray *changes)
{
    Change *change = change_new();
    g_ptr_array_add(changes, change);
    return change;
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

static gboolean read_removal(GHashTable *form, const Recipient *subscriber, GPtrArray *changes,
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
    Change *removal = append_change(changes);
    removal->removes = TRUE;
    removal->rule = number;
    return TRUE;
}

static gboolean read_action(const WebPage *page, int action, GPtrArray *changes, GError **error)
{
    GHashTable *form = page->form;
    const Recipient *subscriber = page->subscriber;
    Preferences shown = subscriptions_preferences(page->context, subscriber);
    g_autoptr(Change) change = change_new();
    switch (action) {
    case ADD:
        return web_form_read_rule(form, append_change(changes), error);
    case EDIT:
        return read_edit(form, subscriber, append_change(changes), error);
    case REMOVE:
        return read_removal(form, subscriber, changes, error);
    case PREFERENCES:
        if (!web_form_read_preferences(form, &shown, change, error))
            return FALSE;
        /* Otherwise, a change that names nothing would add "everything". */
        if (change_has_preferences(change))
            g_ptr_array_add(changes, g_steal_pointer(&change));
        return TRUE;
    case RESUME:
        /* Adding a rule that is there already does nothing but lift a suspension. */
        change_ensure_filter(change);
        filter_extend(change->filter, ((const Rule *)subscriber->rules->pdata[0])->filter);
        g_ptr_array_add(changes, g_steal_pointer(&change));
        return TRUE;
    case LEAVE:
        append_change(changes)->removes = TRUE;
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
    g_autoptr(GPtrArray) changes = list_new(change_free);
    g_autoptr(GError) refusal = NULL;
    int action = text_choice(web_request_field(page->form, "action"), action_names);
    gboolean is_valid = read_action(page, action, changes, &refusal);
    Change *added = is_valid && action == ADD ? changes->pdata[0] : NULL;
    gboolean exists = added && subscriptions_rule_number(page->subscriber, added->filter) > 0;
    if (exists && added->alert == ALERT_OFF) /* only editing a rule turns its alerts off */
        added->alert = ALERT_UNCHANGED;
    if (!is_valid || !subscriptions_apply_all(page->context, page->address, changes, &refusal)) {
        web_page_refuse(page, refusal->message);
        return TRUE;
    }
    g_autoptr(Recipient) after = subscriptions_find(page->context, page->address);
    int rule =
        added && after ? subscriptions_rule_number(after, added->filter) : rule_number(page->form);
    g_autofree char *number = g_strdup_printf("%d", rule);
    web_page_set(page, "done", action_names[action]);
    web_page_set(page, "exists", exists ? "yes" : "");
    web_page_set(page, "rule", rule > 0 ? number : "");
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

    const cJSON *shown_subscriber = cJSON_GetObjectItemCaseSensitive(model, "subscriber");
    const cJSON *entries = cJSON_GetObjectItemCaseSensitive(shown_subscriber, "rules");
    cJSON *entry = entries ? entries->child : NULL;
    for (guint i = 0; entry && i < subscriber->rules->len; i++, entry = entry->next) {
        const Rule *rule = subscriber->rules->pdata[i];
        web_form_put_rule(entry, rule == edited ? typed : NULL, rule);
        json_put_flag(entry, "editing", rule == edited);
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
