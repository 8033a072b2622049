#include "subscribe/context.h"

#include "base/list.h"
#include "model/address.h"
#include "render/json.h"
#include "subscribe/links.h"
#include "subscribe/members.h"

cJSON *context_new(const Config *config)
{
    cJSON *context = cJSON_CreateObject();
    const char *mailbox = config->subscriptions.address;
    char *name = config->digest.from ? address_display_name(config->digest.from) : NULL;
    json_take_text(context, "service", name ? name : g_strdup("CI digest"));
    json_take_text(context, "command_address", mailbox ? address_as_typed(mailbox, NULL) : NULL);
    json_put_text(context, "subscribe_url", config->subscriptions.url);
    return context;
}

void context_put_subscriber(cJSON *context, const Desk *desk, const char *address)
{
    json_put_text(context, "address", address);
    g_autoptr(Recipient) subscriber = desk_subscriber(desk, address);
    if (!subscriber)
        return;
    g_autofree char *token = desk_sign(desk, &(Token){TOKEN_MANAGE, subscriber->id, 0}, address);
    json_put(context, "subscriber", members_model(desk, subscriber));
    json_put_text(context, "manage_token", token);
    json_take_text(context, "manage_url", links_page(desk->config, "manage", token));
}

void context_put_changes(cJSON *context, const GPtrArray *changes)
{
    g_autoptr(GPtrArray) sentences = list_new(g_free);
    EACH (const Change, change, changes)
        g_ptr_array_add(sentences, change_describe(change));
    json_put_strings(context, "changes", sentences);
    json_put_flag(context, "changed", changes->len > 0);
}
