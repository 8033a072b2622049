#include "subscribe/template_model.h"

#include "base/json.h"
#include "base/list.h"
#include "model/address.h"
#include "subscribe/links.h"
#include "subscribe/subscribers.h"

cJSON *template_model_new(const Config *config)
{
    cJSON *model = cJSON_CreateObject();
    const char *mailbox = config->subscriptions.address;
    char *name = config->digest.from ? address_display_name(config->digest.from) : NULL;
    json_take_text(model, "service", name ? name : g_strdup("CI digest"));
    json_take_text(model, "command_address", mailbox ? address_as_typed(mailbox, NULL) : NULL);
    json_put_text(model, "subscribe_url", config->subscriptions.url);
    return model;
}

void template_model_put_subscriber(cJSON *model, const Context *context, const char *address)
{
    json_put_text(model, "address", address);
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    if (!subscriber)
        return;
    g_autofree char *token =
        subscriptions_sign(context, &(Token){TOKEN_MANAGE, subscriber->id, 0}, address);
    json_put(model, "subscriber", subscribers_model(context, subscriber));
    json_put_text(model, "manage_token", token);
    json_take_text(model, "manage_url", links_page(context->config, "manage", token));
}

void template_model_put_changes(cJSON *model, const GPtrArray *changes)
{
    g_autoptr(GPtrArray) sentences = list_new(g_free);
    EACH (const Change, change, changes)
        g_ptr_array_add(sentences, change_describe(change));
    json_put_strings(model, "changes", sentences);
    json_put_flag(model, "changed", changes->len > 0);
}
