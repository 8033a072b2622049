#include "subscribe/manage_page.h"

#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/text.h"
#include "subscribe/form.h"
#include "subscribe/template_model.h"

typedef enum { ADD, EDIT, REMOVE, PREFERENCES, RESUME, LEAVE } Button;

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

/* The new rule comes before the old one goes, as the last rule takes the preferences with it. */
static gboolean plan_for_rule(GHashTable *form, const Recipient *subscriber, Button action,
                              GPtrArray *changes, GError **error)
{
    const Rule *rule = posted_rule(form, subscriber);
    if (!rule)
        return error_set(error, ERROR_USAGE, "that rule has been removed or edited meanwhile");
    if (action == EDIT) {
        Change *replacement = append_change(changes);
        if (!form_read_rule(form, replacement, error))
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

static gboolean plan(const WebResponse *response, const Recipient *subscriber, int action,
                     GPtrArray *changes, GError **error)
{
    GHashTable *form = response->request->form;
    g_auto(Preferences) shown = subscriptions_preferences(response->context, subscriber);
    g_autoptr(Change) change = change_new();
    switch (action) {
    case ADD:
        return form_read_rule(form, append_change(changes), error);
    case EDIT:
    case REMOVE:
        return plan_for_rule(form, subscriber, action, changes, error);
    case PREFERENCES:
        if (!form_read_preferences(form, &shown, change, error))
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

/* After a mistake, the boxes of the `failed` action keep what was typed. */
static void show(WebResponse *response, const Recipient *subscriber, int failed)
{
    GHashTable *form = response->request->form;
    g_auto(Preferences) shown = subscriptions_preferences(response->context, subscriber);
    web_response_show(response, "subscribe/manage.html", "Your subscription");
    template_model_put_subscriber(response->model, response->context, subscriber->address);
    form_put_filters(response->model, failed == ADD ? form : NULL, NULL);
    form_put_preferences(response->model, failed == PREFERENCES ? form : NULL, &shown);
    const cJSON *model = cJSON_GetObjectItemCaseSensitive(response->model, "subscriber");
    const cJSON *entries = cJSON_GetObjectItemCaseSensitive(model, "rules");
    cJSON *entry = entries ? entries->child : NULL;
    for (guint i = 0; entry && i < subscriber->rules->len; i++, entry = entry->next) {
        const Rule *rule = subscriber->rules->pdata[i];
        gboolean editing = failed == EDIT && rule == posted_rule(form, subscriber);
        form_put_filters(entry, editing ? form : NULL, rule->filter);
        json_put_flag(entry, "editing", editing);
    }
}

void manage_page_serve(WebResponse *response)
{
    g_autofree char *address = web_response_token_address(response, "manage", TOKEN_MANAGE, NULL);
    if (!address)
        return;
    g_autoptr(Recipient) before = subscriptions_find(response->context, address);
    g_autoptr(GPtrArray) changes = list_new(change_free);
    g_autoptr(GError) refusal = NULL;
    int action = text_choice(web_request_field(response->request->form, "action"), action_names);
    /* Someone who has left comes back only by a confirmation, whoever holds their old link. */
    gboolean done = before && response->request->is_post &&
                    plan(response, before, action, changes, &refusal) &&
                    subscriptions_apply_all(response->context, address, changes, &refusal);
    g_autoptr(Recipient) after = subscriptions_find(response->context, address);
    if (!after) {
        web_response_unsubscribed(response);
        return;
    }
    if (refusal)
        web_response_error(response, HTTP_BAD_REQUEST, refusal->message);
    json_put_text(response->model, "notice", done ? action_notices[action] : NULL);
    show(response, after, refusal ? action : -1);
}
