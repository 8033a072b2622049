#include "subscribe/links.h"

#include "base/list.h"
#include "base/text.h"
#include "model/address.h"
#include "model/token.h"
#include "view/phrase.h"

#include <string.h>

#define RULES_NAMED 5
#define RULE_CHARS 120

char *links_with_query(const Config *config, const char *query)
{
    const char *url = config->subscriptions.url;
    return url ? g_strconcat(url, strchr(url, '?') ? "&" : "?", query, NULL) : NULL;
}

char *links_page(const Config *config, const char *name, const char *token)
{
    g_autofree char *query = g_strconcat(name, "=", token, NULL);
    return links_with_query(config, query);
}

static char *describe_reason(const Recipient *subscriber)
{
    g_autoptr(GPtrArray) rules = list_new(g_free);
    EACH (const Rule, rule, subscriber->rules) {
        g_autofree char *words = filter_describe(rule->filter);
        g_autofree char *shortened = text_truncate(words, RULE_CHARS);
        g_ptr_array_add(rules, g_strconcat("\"", shortened, "\"", NULL));
    }
    g_autofree char *all = phrase_some(rules, RULES_NAMED);
    return g_strdup_printf("You get this mail because %s is subscribed to %s.", subscriber->address,
                           all);
}

Footer links_footer(const Config *config, const Recipient *subscriber, const char *key)
{
    g_autofree char *manage = token_for_subscriber(subscriber, TOKEN_MANAGE, key);
    g_autofree char *stop = token_for_subscriber(subscriber, TOKEN_UNSUBSCRIBE, key);
    /* Without a command mailbox, a person reads such mail, and needs no token. */
    gboolean automatic = config->subscriptions.address != NULL;
    const char *mailbox = automatic                 ? config->subscriptions.address
                          : config->digest.reply_to ? config->digest.reply_to
                                                    : config->digest.from;
    g_autofree char *address = address_as_typed(mailbox, NULL);
    g_autofree char *escaped = g_uri_escape_string(address, "@+", FALSE);
    Footer footer = {
        .why = describe_reason(subscriber),
        .manage_url = links_page(config, "manage", manage),
        .unsubscribe_url = links_page(config, "unsubscribe", stop),
    };
    if (automatic || !footer.unsubscribe_url)
        footer.unsubscribe_mail = g_strconcat("mailto:", escaped, "?subject=unsubscribe",
                                              automatic ? "%20" : "", automatic ? stop : "", NULL);
    if (!footer.unsubscribe_url)
        footer.how_to_stop = g_strdup_printf("To stop it, mail \"unsubscribe\" to %s.", address);
    return footer;
}

void links_footer_clear(Footer *footer)
{
    g_free(footer->why);
    g_free(footer->manage_url);
    g_free(footer->unsubscribe_url);
    g_free(footer->unsubscribe_mail);
    g_free(footer->how_to_stop);
}
