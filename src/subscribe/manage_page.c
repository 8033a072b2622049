#include "subscribe/manage_page.h"

#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/text.h"
#include "subscribe/subscribers.h"

typedef enum { ADD, EDIT, REMOVE, PREFERENCES, RESUME, LEAVE } ManageAction;

static const char *const action_names[] = {"add",    "edit",  "remove", "preferences",
                                           "resume", "leave", NULL};
static const char *const action_notices[] = {
    [ADD] = "The rule is added.",      [EDIT] = "The rule is saved.",
    [REMOVE] = "The rule is removed.", [PREFERENCES] = "Your preferences are saved.",
    [RESUME] = "Delivery is resumed.", [LEAVE] = NULL,
};

static const Rule *posted_rule(GHashTable *form, const Recipient *subscriber)
{
    gint64 number = 0;
    g_ascii_string_to_signed(web_request_field(form, "rule"), 10, 1, G_MAXINT, &number, NULL);
    EACH (const Rule, rule, subscriber->rules)
        if (rule->number == number)
            return rule;
    return NULL;
}

static Change *append_change(GPtrArray *changes)
{
    Change *change = change_new();
    g_ptr_array_add(changes, change);
    return change;
}

/* An edit adds the new rule first, because removing the last rule also removes the preferences. */
static gboolean read_rule_action(GHashTable *form, const Recipient *subscriber, ManageAction action,
                                 GPtrArray *changes, GError **error)
{
    const Rule *rule = posted_rule(form, subscriber);
    if (!rule)
        return error_set(error, ERROR_USAGE, "that rule has been removed or edited meanwhile");
    if (action == EDIT) {
        Change *replacement = append_change(changes);
        if (!web_page_read_rule(form, replacement, error))
            return FALSE;
        if (subscriptions_rule_number(subscriber, replacement->filter) == rule->number)
            return TRUE;
    }
    Change *removal = append_change(changes);
    removal->removes = TRUE;
    removal->rule = rule->number;
    return TRUE;
}

/* Adding a rule that is there already does nothing but lift a suspension. */
static Filter *copy_of_first_rule(const Recipient *subscriber)
{
    g_autofree char *options = filter_to_options(((Rule *)subscriber->rules->pdata[0])->filter);
    return filter_parse(options, NULL);
}

static gboolean read_action(const WebPage *page, const Recipient *subscriber, int action,
                            GPtrArray *changes, GError **error)
{
    GHashTable *form = page->request->form;
    g_auto(Preferences) shown = subscriptions_preferences(page->context, subscriber);
    g_autoptr(Change) change = change_new();
    switch (action) {
    case ADD:
        return web_page_read_rule(form, append_change(changes), error);
    case EDIT:
    case REMOVE:
        return read_rule_action(form, subscriber, action, changes, error);
    case PREFERENCES:
        if (!web_page_read_preferences(form, &shown, change, error))
            return FALSE;
        /* Otherwise, a change that names nothing would add "everything". */
        if (change_has_preferences(change))
            g_ptr_array_add(changes, g_steal_pointer(&change));
        return TRUE;
    case RESUME:
        append_change(changes)->filter = copy_of_first_rule(subscriber);
        return TRUE;
    case LEAVE:
        append_change(changes)->removes = TRUE;
        return TRUE;
    default:
        return error_set(error, ERROR_USAGE, "the form names no action; use one of its buttons");
    }
}

/* After a mistake, the fields of the `failed` action keep what was typed. */
static void show(WebPage *page, const Recipient *subscriber, int failed)
{
    GHashTable *form = page->request->form;
    g_auto(Preferences) shown = subscriptions_preferences(page->context, subscriber);
    web_page_show(page, "subscribe/manage.html", "Your subscription");
    subscribers_put_subscription(page->model, page->context, subscriber->address);
    web_page_put_filters(page->model, failed == ADD ? form : NULL, NULL);
    web_page_put_preferences(page->model, failed == PREFERENCES ? form : NULL, &shown);
    const cJSON *model = cJSON_GetObjectItemCaseSensitive(page->model, "subscriber");
    const cJSON *entries = cJSON_GetObjectItemCaseSensitive(model, "rules");
    cJSON *entry = entries ? entries->child : NULL;
    for (guint i = 0; entry && i < subscriber->rules->len; i++, entry = entry->next) {
        const Rule *rule = subscriber->rules->pdata[i];
        gboolean editing = failed == EDIT && rule == posted_rule(form, subscriber);
        web_page_put_filters(entry, editing ? form : NULL, rule->filter);
        json_put_flag(entry, "editing", editing);
    }
}

void manage_page_serve(WebPage *page)
{
    g_autofree char *address = web_page_token_address(page, "manage", TOKEN_MANAGE, NULL);
    if (!address)
        return;
    g_autoptr(Recipient) before = subscriptions_find(page->context, address);
    g_autoptr(GPtrArray) changes = list_new(change_free);
    g_autoptr(GError) refusal = NULL;
    int action = text_choice(web_request_field(page->request->form, "action"), action_names);
    /* Someone who has left comes back only by a confirmation, whoever holds their old link. */
    gboolean done = before && page->request->is_post &&
                    read_action(page, before, action, changes, &refusal) &&
                    subscriptions_apply_all(page->context, address, changes, &refusal);
    g_autoptr(Recipient) after = subscriptions_find(page->context, address);
    if (!after) {
        web_page_unsubscribed(page);
        return;
    }
    if (refusal)
        web_page_error(page, HTTP_BAD_REQUEST, refusal->message);
    json_put_text(page->model, "notice", done ? action_notices[action] : NULL);
    show(page, after, refusal ? action : -1);
}
