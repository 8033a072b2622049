#include "subscribe/manage.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "render/json.h"
#include "subscribe/context.h"
#include "subscribe/form.h"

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
        if (desk_rule_number(subscriber, replacement->filter) == rule->number)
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

static gboolean plan(const Visit *visit, const Recipient *subscriber, int action,
                     GPtrArray *changes, GError **error)
{
    GHashTable *form = visit->request->form;
    g_auto(Preferences) shown = desk_preferences(visit->desk, subscriber);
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
static void show(Visit *visit, const Recipient *subscriber, int failed)
{
    GHashTable *form = visit->request->form;
    g_auto(Preferences) shown = desk_preferences(visit->desk, subscriber);
    visit_show(visit, "subscribe/manage.html", "Your subscription");
    context_put_subscriber(visit->context, visit->desk, subscriber->address);
    form_put_filters(visit->context, failed == ADD ? form : NULL, NULL);
    form_put_preferences(visit->context, failed == PREFERENCES ? form : NULL, &shown);
    const cJSON *model = cJSON_GetObjectItemCaseSensitive(visit->context, "subscriber");
    const cJSON *entries = cJSON_GetObjectItemCaseSensitive(model, "rules");
    cJSON *entry = entries ? entries->child : NULL;
    for (guint i = 0; entry && i < subscriber->rules->len; i++, entry = entry->next) {
        const Rule *rule = subscriber->rules->pdata[i];
        gboolean editing = failed == EDIT && rule == posted_rule(form, subscriber);
        form_put_filters(entry, editing ? form : NULL, rule->filter);
        json_put_flag(entry, "editing", editing);
    }
}

void manage_serve(Visit *visit)
{
    g_autofree char *address = visit_token_address(visit, "manage", TOKEN_MANAGE, NULL);
    if (!address)
        return;
    g_autoptr(Recipient) before = desk_subscriber(visit->desk, address);
    g_autoptr(GPtrArray) changes = list_new(change_free);
    g_autoptr(GError) refusal = NULL;
    int action = text_choice(web_request_field(visit->request->form, "action"), action_names);
    /* Someone who has left comes back only by a confirmation, whoever holds their old link. */
    gboolean done = before && visit->request->is_post &&
                    plan(visit, before, action, changes, &refusal) &&
                    desk_apply_all(visit->desk, address, changes, &refusal);
    g_autoptr(Recipient) after = desk_subscriber(visit->desk, address);
    if (!after) {
        visit_say_goodbye(visit);
        return;
    }
    if (refusal)
        visit_complain(visit, HTTP_BAD_REQUEST, refusal->message);
    json_put_text(visit->context, "notice", done ? action_notices[action] : NULL);
    show(visit, after, refusal ? action : -1);
}
