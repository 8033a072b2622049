#include "subscribe/web.h"

#include "base/json.h"
#include "base/list.h"
#include "base/text.h"
#include "model/address.h"
#include "store/recipients.h"
#include "store/requests.h"
#include "subscribe/manage_page.h"
#include "subscribe/reply.h"
#include "subscribe/subscribers.h"

#include <string.h>

/* Our URLs hold tokens, so no cache, other site or search engine may get them. */
#define SECURITY_HEADERS                                                                           \
    "Cache-Control: no-store\r\n"                                                                  \
    "Referrer-Policy: no-referrer\r\n"                                                             \
    "X-Robots-Tag: noindex\r\n"                                                                    \
    "X-Content-Type-Options: nosniff\r\n"                                                          \
    "Content-Security-Policy: default-src 'none'; style-src 'self' 'unsafe-inline'; "              \
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'\r\n"

static const char *const reason_phrases[] = {
    [HTTP_OK] = "OK",
    [HTTP_BAD_REQUEST] = "Bad Request",
    [HTTP_FORBIDDEN] = "Forbidden",
    [HTTP_NOT_FOUND] = "Not Found",
    [HTTP_METHOD_NOT_ALLOWED] = "Method Not Allowed",
    [HTTP_CONTENT_TOO_LARGE] = "Content Too Large",
    [HTTP_URI_TOO_LONG] = "URI Too Long",
    [HTTP_UNSUPPORTED_MEDIA_TYPE] = "Unsupported Media Type",
    [HTTP_SERVICE_UNAVAILABLE] = "Service Unavailable",
};

char *web_format(HttpStatus status, const char *subtype, const char *body)
{
    return g_strdup_printf("Status: %d %s\r\nContent-Type: text/%s; charset=utf-8\r\n"
                           "Content-Length: %zu\r\n%s" SECURITY_HEADERS "\r\n%s",
                           status, reason_phrases[status], subtype, strlen(body),
                           status == HTTP_METHOD_NOT_ALLOWED ? "Allow: GET, HEAD, POST\r\n" : "",
                           body);
}

static void show_signup(WebPage *page, GHashTable *typed)
{
    Preferences defaults = config_preferences(page->context->config);
    web_page_show(page, "subscribe/signup.html", "Subscribe");
    json_take_text(page->model, "address", text_one_line(web_request_field(typed, "address")));
    web_page_put_filters(page->model, typed, NULL);
    web_page_put_preferences(page->model, typed, &defaults);
}

/* Every address gets the same page and, within the limits, one mail. So neither the page nor its
 * timing reveals who is subscribed. */
static gboolean take_signup(WebPage *page, GError **error)
{
    GHashTable *form = page->request->form;
    Preferences defaults = config_preferences(page->context->config);
    g_autoptr(GPtrArray) changes = list_new(change_free);
    Change *change = change_new();
    g_ptr_array_add(changes, change);
    g_autoptr(GError) mistake = NULL;
    g_autofree char *address = address_parse(web_request_field(form, "address"), &mistake);
    if (!address || !web_page_read_rule(form, change, &mistake) ||
        !web_page_read_preferences(form, &defaults, change, &mistake)) {
        web_page_error(page, HTTP_BAD_REQUEST, mistake->message);
        show_signup(page, form);
        return TRUE;
    }
    web_page_notice(
        page, "Check your mail",
        "We are sending a mail to that address. Nothing changes until you follow the link "
        "in it. If none comes, look among your spam, or try tomorrow: an address gets "
        "only a few of these a day.");
    page->queued_mail = TRUE;
    requests_prune(page->context->store, page->context->now);
    Reply reply = {.address = address};
    return g_str_equal(web_request_field(form, "action"), "link")
               ? reply_send_status(page->context, &reply, error)
               : reply_ask_to_confirm(page->context, &reply, changes, error);
}

static void serve_confirm(WebPage *page)
{
    const Context *context = page->context;
    gint64 request = 0;
    g_autofree char *address = web_page_token_address(page, "confirm", TOKEN_CONFIRM, &request);
    if (!address)
        return;
    g_autoptr(GPtrArray) changes = requests_changes(context->store, request);
    g_autoptr(GError) refusal = NULL;
    if (changes->len == 0) {
        web_page_notice(page, "Already answered", "This link has been used, and works only once.");
    } else if (!page->request->is_post) {
        web_page_show(page, "subscribe/confirm.html", "Please confirm");
        json_put_text(page->model, "address", address);
        subscribers_put_changes(page->model, changes);
    } else if (subscriptions_apply_all(context, address, changes, &refusal)) {
        requests_close(context->store, request, TRUE);
        subscribers_put_subscription(page->model, context, address);
        if (cJSON_HasObjectItem(page->model, "subscriber"))
            web_page_notice(page, "You are subscribed", NULL);
        else
            web_page_unsubscribed(page);
    } else {
        web_page_error(page, HTTP_BAD_REQUEST, refusal->message);
        subscribers_put_subscription(page->model, context, address);
        web_page_notice(page, "That cannot be done", NULL);
    }
}

static void serve_unsubscribe(WebPage *page)
{
    g_autofree char *address = web_page_token_address(page, "unsubscribe", TOKEN_UNSUBSCRIBE, NULL);
    if (!address)
        return;
    if (page->request->is_post)
        recipients_unsubscribe(page->context->store, address, 0);
    g_autoptr(Recipient) subscriber = subscriptions_find(page->context, address);
    json_put_text(page->model, "address", address);
    if (subscriber)
        web_page_show(page, "subscribe/unsubscribe.html", "Unsubscribe");
    else
        web_page_unsubscribed(page);
}

static gboolean route(WebPage *page, GError **error)
{
    const WebRequest *request = page->request;
    if (request->error) {
        web_page_error(page, request->error->code, request->error->message);
        web_page_notice(page, reason_phrases[request->error->code], NULL);
    } else if (g_hash_table_contains(request->query, "unsubscribe")) {
        serve_unsubscribe(page);
    } else if (g_hash_table_contains(request->query, "confirm")) {
        serve_confirm(page);
    } else if (g_hash_table_contains(request->query, "manage")) {
        manage_page_serve(page);
    } else if (request->is_post) {
        return take_signup(page, error);
    } else {
        show_signup(page, request->query);
    }
    return TRUE;
}

char *web_respond(const Context *context, const WebRequest *request, gboolean *queued_mail,
                  GError **error)
{
    g_autoptr(cJSON) model = subscribers_new_model(context->config);
    WebPage page = {.context = context, .request = request, .model = model, .status = HTTP_OK};
    if (request->is_post && !request->error)
        store_begin(context->store);
    else
        store_begin_reading(context->store);
    g_autofree char *html = route(&page, error)
                                ? templates_render(context->templates, page.template, model, error)
                                : NULL;
    if (!html)
        store_rollback(context->store);
    if (!html || !store_commit(context->store, error))
        return NULL;
    *queued_mail = page.queued_mail;
    return web_format(page.status, "html", html);
}
