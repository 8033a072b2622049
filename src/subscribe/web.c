#include "subscribe/web.h"

#include "base/json.h"
#include "base/list.h"
#include "base/text.h"
#include "model/address.h"
#include "store/recipients.h"
#include "store/requests.h"
#include "subscribe/form.h"
#include "subscribe/manage_page.h"
#include "subscribe/reply.h"
#include "subscribe/template_model.h"

#include <string.h>

/* Our URLs hold tokens, so no cache, other site or search engine may get them. */
#define PROTECTIVE_FIELDS                                                                          \
    "Cache-Control: no-store\r\n"                                                                  \
    "Referrer-Policy: no-referrer\r\n"                                                             \
    "X-Robots-Tag: noindex\r\n"                                                                    \
    "X-Content-Type-Options: nosniff\r\n"                                                          \
    "Content-Security-Policy: default-src 'none'; style-src 'self' 'unsafe-inline'; "              \
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'\r\n"

static const char *reason_of(HttpStatus status)
{
    switch (status) {
    case HTTP_OK:
        return "OK";
    case HTTP_BAD_REQUEST:
        return "Bad Request";
    case HTTP_FORBIDDEN:
        return "Forbidden";
    case HTTP_NOT_FOUND:
        return "Not Found";
    case HTTP_METHOD_NOT_ALLOWED:
        return "Method Not Allowed";
    case HTTP_CONTENT_TOO_LARGE:
        return "Content Too Large";
    case HTTP_URI_TOO_LONG:
        return "URI Too Long";
    case HTTP_UNSUPPORTED_MEDIA_TYPE:
        return "Unsupported Media Type";
    default:
        return "Service Unavailable";
    }
}

static char *response_of(HttpStatus status, const char *subtype, const char *body)
{
    return g_strdup_printf("Status: %d %s\r\nContent-Type: text/%s; charset=utf-8\r\n"
                           "Content-Length: %zu\r\n%s" PROTECTIVE_FIELDS "\r\n%s",
                           status, reason_of(status), subtype, strlen(body),
                           status == HTTP_METHOD_NOT_ALLOWED ? "Allow: GET, HEAD, POST\r\n" : "",
                           body);
}

char *web_plain_response(HttpStatus status, const char *text)
{
    return response_of(status, "plain", text);
}

static void show_signup(WebResponse *response, GHashTable *typed)
{
    Preferences defaults = config_preferences(response->context->config);
    web_response_show(response, "subscribe/signup.html", "Subscribe");
    json_take_text(response->model, "address", text_one_line(web_request_field(typed, "address")));
    form_put_filters(response->model, typed, NULL);
    form_put_preferences(response->model, typed, &defaults);
}

/* Every address gets the same page and, within the limits, one mail: so neither the words nor the
 * time that they take tell who is subscribed. */
static gboolean take_signup(WebResponse *response, GError **error)
{
    GHashTable *form = response->request->form;
    Preferences defaults = config_preferences(response->context->config);
    g_autoptr(GPtrArray) changes = list_new(change_free);
    Change *change = change_new();
    g_ptr_array_add(changes, change);
    g_autoptr(GError) mistake = NULL;
    g_autofree char *address = address_parse(web_request_field(form, "address"), &mistake);
    if (!address || !form_read_rule(form, change, &mistake) ||
        !form_read_preferences(form, &defaults, change, &mistake)) {
        web_response_error(response, HTTP_BAD_REQUEST, mistake->message);
        show_signup(response, form);
        return TRUE;
    }
    web_response_notice(
        response, "Check your mail",
        "We are sending a mail to that address. Nothing changes until you follow the link "
        "in it. If none comes, look among your spam, or try tomorrow: an address gets "
        "only a few of these a day.");
    response->mails = TRUE;
    requests_prune(response->context->store, response->context->now);
    Reply reply = {.address = address};
    return g_str_equal(web_request_field(form, "action"), "link")
               ? reply_send_status(response->context, &reply, error)
               : reply_ask_to_confirm(response->context, &reply, changes, error);
}

static void serve_confirm(WebResponse *response)
{
    const Context *context = response->context;
    gint64 request = 0;
    g_autofree char *address =
        web_response_token_address(response, "confirm", TOKEN_CONFIRM, &request);
    if (!address)
        return;
    g_autoptr(GPtrArray) changes = requests_changes(context->store, request);
    g_autoptr(GError) refusal = NULL;
    if (changes->len == 0) {
        web_response_notice(response, "Already answered",
                            "This link has been used, and works only once.");
    } else if (!response->request->is_post) {
        web_response_show(response, "subscribe/confirm.html", "Please confirm");
        json_put_text(response->model, "address", address);
        template_model_put_changes(response->model, changes);
    } else if (subscriptions_apply_all(context, address, changes, &refusal)) {
        requests_close(context->store, request, TRUE);
        template_model_put_subscriber(response->model, context, address);
        if (cJSON_HasObjectItem(response->model, "subscriber"))
            web_response_notice(response, "You are subscribed", NULL);
        else
            web_response_unsubscribed(response);
    } else {
        web_response_error(response, HTTP_BAD_REQUEST, refusal->message);
        template_model_put_subscriber(response->model, context, address);
        web_response_notice(response, "That cannot be done", NULL);
    }
}

static void serve_unsubscribe(WebResponse *response)
{
    g_autofree char *address =
        web_response_token_address(response, "unsubscribe", TOKEN_UNSUBSCRIBE, NULL);
    if (!address)
        return;
    if (response->request->is_post)
        recipients_unsubscribe(response->context->store, address, 0);
    g_autoptr(Recipient) subscriber = subscriptions_find(response->context, address);
    json_put_text(response->model, "address", address);
    if (subscriber)
        web_response_show(response, "subscribe/unsubscribe.html", "Unsubscribe");
    else
        web_response_unsubscribed(response);
}

static gboolean route(WebResponse *response, GError **error)
{
    const WebRequest *request = response->request;
    if (request->problem) {
        web_response_error(response, request->status, request->problem);
        web_response_notice(response, reason_of(request->status), NULL);
    } else if (g_hash_table_contains(request->query, "unsubscribe")) {
        serve_unsubscribe(response);
    } else if (g_hash_table_contains(request->query, "confirm")) {
        serve_confirm(response);
    } else if (g_hash_table_contains(request->query, "manage")) {
        manage_page_serve(response);
    } else if (request->is_post) {
        return take_signup(response, error);
    } else {
        show_signup(response, request->query);
    }
    return TRUE;
}

char *web_respond(const Context *context, const WebRequest *request, gboolean *mails,
                  GError **error)
{
    g_autoptr(cJSON) model = template_model_new(context->config);
    WebResponse response = {
        .context = context, .request = request, .model = model, .status = HTTP_OK};
    if (request->is_post && !request->problem)
        store_begin(context->store);
    else
        store_begin_reading(context->store);
    g_autofree char *page =
        route(&response, error)
            ? templates_render(context->templates, response.template, model, error)
            : NULL;
    if (!page)
        store_rollback(context->store);
    if (!page || !store_commit(context->store, error))
        return NULL;
    *mails = response.mails;
    return response_of(response.status, "html", page);
}
