#include "subscribe/access.h"

#include "store/recipients.h"
#include "store/requests.h"

#include <string.h>

char *access_key(const Context *context)
{
    char *key = store_get(context->store, "token_key");
    return key ? key : g_strdup("");
}

char *access_sign(const Context *context, const Token *token, const char *holder)
{
    g_autofree char *key = access_key(context);
    return token_sign(token, holder, key);
}

static gboolean verify(const Context *context, const char *token, TokenPurpose purpose,
                       const char *holder)
{
    g_autofree char *key = access_key(context);
    return *key && token_verify(token, purpose, holder, key, context->now);
}

char *access_sign_text(const Context *context, const char *text)
{
    return access_sign(context, &(Token){.purpose = TOKEN_TEXT}, text);
}

gboolean access_is_signed_text(const Context *context, const char *text, const char *signature)
{
    return verify(context, signature, TOKEN_TEXT, text);
}

/* Names one subscription, so that its tokens do not open the address's next one. The first release
 * signed the address alone. */
static char *holder_of(const Recipient *subscriber)
{
    return subscriber->generation
               ? g_strdup_printf("%s\n%d", subscriber->address, subscriber->generation)
               : g_strdup(subscriber->address);
}

char *access_token(const Context *context, const Recipient *subscriber, TokenPurpose purpose,
                   const char *incident)
{
    g_autofree char *holder = holder_of(subscriber);
    return access_sign(context, &(Token){purpose, subscriber->id, 0, incident}, holder);
}

char *access_address(const Context *context, const char *token, TokenPurpose purpose, gint64 *row)
{
    Token claim;
    if (!token_peek(token, &claim))
        return NULL;
    if (row)
        *row = claim.row;
    if (purpose == TOKEN_CONFIRM) {
        g_autofree char *address = requests_address(context->store, claim.row);
        return verify(context, token, purpose, address ? address : "") ? g_steal_pointer(&address)
                                                                       : NULL;
    }
    g_autoptr(Recipient) recipient = recipients_get(context->store, claim.row);
    g_autofree char *holder = recipient ? holder_of(recipient) : g_strdup("");
    gboolean is_valid = verify(context, token, purpose, holder) && recipient &&
                        (purpose != TOKEN_NOTE || recipient->rules->len);
    return is_valid ? g_strdup(recipient->address) : NULL;
}

char *access_url(const Config *config, const char *query, const char *token)
{
    const char *url = config->subscriptions.url;
    return url ? g_strconcat(url, strchr(url, '?') ? "&" : "?", query, token, NULL) : NULL;
}
