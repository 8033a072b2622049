/* The page with no token, on which anyone signs up or asks for their manage link. */
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/text.h"
#include "model/address.h"
#include "store/requests.h"
#include "subscribe/access.h"
#include "subscribe/reply.h"
#include "subscribe/reply_limits.h"
#include "subscribe/subscribers.h"
#include "subscribe/web_form.h"
#include "subscribe/web_page.h"

#include <string.h>

#define CONTENT_DIGITS 32

static gboolean asks_for_link(GHashTable *fields)
{
    return g_str_equal(web_request_field(fields, "action"), "link");
}

static char *read_address(const Config *config, GHashTable *fields, GError **error)
{
    g_autofree char *address = address_parse(web_request_field(fields, "address"), error);
    if (!address)
        return NULL;
    if (!strchr(strrchr(address, '@'), '.')) {
        error_set(error, ERROR_USAGE,
                  "\"%s\" has no dot in its domain; write the whole address, like name@example.org",
                  address);
        return NULL;
    }
    return reply_limits_check_address(config, address, error) ? g_steal_pointer(&address) : NULL;
}

/* The form starts with blank preferences, so each one that it sends is a choice. */
static gboolean read_signup(GHashTable *fields, Change *change, GError **error)
{
    return asks_for_link(fields) ||
           (web_form_read_rule(fields, change, error) &&
            change_set_list(change, "author", web_request_field(fields, "commit_address"), error) &&
            web_form_read_preferences(fields, &PREFERENCES_UNSET, change, error));
}

/* Equal requests get equal texts, so that a repeated one is mailed only once. */
static char *content_of(const WebPage *page, const char *address, const Change *change)
{
    g_autoptr(Recipient) subscriber = subscriptions_find(page->context, address);
    if (asks_for_link(page->form))
        return g_strdup(subscriber ? "link" : "no link");
    g_autofree char *sentence = change_describe(change);
    g_autofree char *options = filter_to_options(change->filter); /* the sentence may cut these */
    g_autofree char *both = g_strconcat(sentence, options, NULL);
    return text_hash(both, CONTENT_DIGITS);
}

/* Every address gets the same page and, within the limits, one mail. So neither the page nor its
 * timing reveals who is subscribed. */
static gboolean post(WebPage *page, GError **error)
{
    const Context *context = page->context;
    g_autoptr(GPtrArray) changes = list_new(change_free);
    Change *change = change_new();
    g_ptr_array_add(changes, change);
    g_autoptr(GError) mistake = NULL;
    g_autofree char *address = read_address(context->config, page->form, &mistake);
    if (!address || !read_signup(page->form, change, &mistake)) {
        web_page_refuse(page, mistake->message);
        return TRUE;
    }
    web_page_keep_typed(page);
    page->queued_mail = TRUE;
    requests_prune(context->store, context->now);
    g_autofree char *content = content_of(page, address, change);
    /* The limit on links differs for subscribers, so telling of it would reveal who is one. */
    gboolean has_had_enough =
        !asks_for_link(page->form) && reply_limits_refuse_until(context, address, content);
    web_page_set(page, "sent",
                 has_had_enough                        ? "enough"
                 : reply_limits_used_up_until(context) ? "limited"
                                                       : "yes");
    Reply reply = {.address = address, .content = content};
    return asks_for_link(page->form) ? reply_send_status(context, &reply, error)
                                     : reply_ask_to_confirm(context, &reply, changes, error);
}

/* "after 13:00 UTC on 4 Mar", or NULL if `until` is 0. */
static char *describe_end(gint64 until)
{
    return until ? moment_format(until + MINUTE - 1, NULL, "after %H:%M UTC on %-d %b") : NULL;
}

static char *limit_ends(const Context *context)
{
    return describe_end(reply_limits_used_up_until(context));
}

/* Returns whether a mail is on its way. */
static gboolean show_outcome(WebPage *page, const char *address)
{
    const char *sent = web_request_field(page->query, "sent");
    if (g_str_equal(sent, "enough")) {
        g_autofree char *again =
            describe_end(reply_limits_refuse_until(page->context, address, NULL));
        web_page_notice(page, "No further mail was sent",
                        "%s has had as many confirmations today as one address may. Follow the "
                        "link in one of those, and then change your rules, or try again %s.",
                        address, again ? again : "now");
        return FALSE;
    }
    if (g_str_equal(sent, "limited")) {
        g_autofree char *again = limit_ends(page->context);
        web_page_notice(page, "New sign-ups must wait",
                        "We have sent as many confirmations today as we may, so %s gets a "
                        "mail only if it is subscribed already. Otherwise, please try again %s.",
                        address, again ? again : "now");
        return FALSE;
    }
    web_page_notice(page, "Check your mail",
                    asks_for_link(page->query)
                        ? "If %s is subscribed, it gets a mail with the link to its subscription."
                        : "We are sending a mail to %s. Follow its link to confirm this:",
                    address);
    return TRUE;
}

/* The form that asks for the address repeats the rest of the sign-up. */
static void ask_for_commit_address(WebPage *page)
{
    cJSON *fields = json_put_array(json_put_object(page->model, "unknown_author"), "typed");
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, page->query);
    for (gpointer name, value; g_hash_table_iter_next(&iterator, &name, &value);) {
        if (!*(char *)value || g_str_equal(name, "commit_address"))
            continue;
        cJSON *field = json_append_object(fields);
        json_put_text(field, "name", name);
        json_put_text(field, "value", value);
    }
}

static void show_sent(WebPage *page, const char *address, const Change *change)
{
    gboolean is_sent = show_outcome(page, address);
    json_put_text(page->model, "address", address);
    json_put_flag(page->model, "sent", is_sent);
    web_page_set(page, "sent", "");
    if (change->filter && is_sent) {
        web_page_describe_change(page, json_put_object(page->model, "request"), change, address);
        if (page->preview && rule_preview_finds_nobody(page->preview, change->filter))
            ask_for_commit_address(page);
    }
    g_autofree char *typed = web_request_encode(page->query);
    json_take_text(page->model, "form_url",
                   access_url(page->context->config, typed ? typed : "", NULL));
}

static void show_form(WebPage *page)
{
    GHashTable *typed = page->query;
    gboolean link_only = asks_for_link(typed);
    Preferences defaults = config_preferences(page->context->config);
    web_page_show(page, "subscribe/signup.html", link_only ? "Get your link" : "Subscribe");
    json_take_text(page->model, link_only ? "link_address" : "address",
                   text_one_line(web_request_field(typed, "address")));
    json_put_flag(page->model, "link_only", link_only);
    json_take_text(page->model, "limit_ends", limit_ends(page->context));
    json_take_text(page->model, "default_schedule", subscribers_describe_schedule(&defaults));
    web_form_put_rule(page->model, typed, NULL);
    cJSON *choices = json_put_object(page->model, "choices");
    web_form_put_preferences(choices, typed, &PREFERENCES_UNSET);
    gboolean any = FALSE;
    for (const char *const *name = recipient_preference_names; *name; name++)
        any = any || *web_request_field(typed, *name);
    json_put_flag(choices, "any", any);
    web_form_suggest(page);
}

static void show(WebPage *page)
{
    g_autoptr(Change) change = change_new();
    g_autofree char *address = read_address(page->context->config, page->query, NULL);
    if (*web_request_field(page->query, "sent") && address &&
        read_signup(page->query, change, NULL))
        show_sent(page, address, change);
    else
        show_form(page);
}

const WebRoute signup_route = {.post = post, .show = show};
