#include "subscribe/web.h"

#include "base/list.h"
#include "base/text.h"
#include "model/address.h"
#include "render/json.h"
#include "store/recipients.h"
#include "store/requests.h"
#include "subscribe/context.h"
#include "subscribe/form.h"
#include "subscribe/manage.h"
#include "subscribe/reply.h"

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

static void show_signup(Visit *visit, GHashTable *typed)
{
    Preferences defaults = config_preferences(visit->desk->config);
    visit_show(visit, "subscribe/signup.html", "Subscribe");
    json_take_text(visit->context, "address", text_one_line(web_request_field(typed, "address")));
    form_put_filters(visit->context, typed, NULL);
    form_put_preferences(visit->context, typed, &defaults);
}

/* Every address gets the same page and, within the limits, one mail: so neither the words nor the
 * time that they take tell who is subscribed. */
static gboolean take_signup(Visit *visit, GError **error)
{
    GHashTable *form = visit->request->form;
    Preferences defaults = config_preferences(visit->desk->config);
    g_autoptr(GPtrArray) changes = list_new(change_free);
    Change *change = change_new();
    g_ptr_array_add(changes, change);
    g_autoptr(GError) mistake = NULL;
    g_autofree char *address = address_parse(web_request_field(form, "address"), &mistake);
    if (!address || !form_read_rule(form, change, &mistake) ||
        !form_read_preferences(form, &defaults, change, &mistake)) {
        visit_complain(visit, HTTP_BAD_REQUEST, mistake->message);
        show_signup(visit, form);
        return TRUE;
    }
    visit_notice(visit, "Check your mail",
                 "We are sending a mail to that address. Nothing changes until you follow the link "
                 "in it. If none comes, look among your spam, or try tomorrow: an address gets "
                 "only a few of these a day.");
    visit->mails = TRUE;
    requests_prune(visit->desk->store, visit->desk->now);
    Reply reply = {.address = address};
    return g_str_equal(web_request_field(form, "action"), "link")
               ? reply_tell(visit->desk, &reply, error)
               : reply_ask(visit->desk, &reply, changes, error);
}

static void serve_confirm(Visit *visit)
{
    const Desk *desk = visit->desk;
    gint64 request = 0;
    g_autofree char *address = visit_token_address(visit, "confirm", TOKEN_CONFIRM, &request);
    if (!address)
        return;
    g_autoptr(GPtrArray) changes = requests_changes(desk->store, request);
    g_autoptr(GError) refusal = NULL;
    if (changes->len == 0) {
        visit_notice(visit, "Already answered", "This link has been used, and works only once.");
    } else if (!visit->request->is_post) {
        visit_show(visit, "subscribe/confirm.html", "Please confirm");
        json_put_text(visit->context, "address", address);
        context_put_changes(visit->context, changes);
    } else if (desk_apply_all(desk, address, changes, &refusal)) {
        requests_close(desk->store, request, TRUE);
        context_put_subscriber(visit->context, desk, address);
        if (cJSON_HasObjectItem(visit->context, "subscriber"))
            visit_notice(visit, "You are subscribed", NULL);
        else
            visit_say_goodbye(visit);
    } else {
        visit_complain(visit, HTTP_BAD_REQUEST, refusal->message);
        context_put_subscriber(visit->context, desk, address);
        visit_notice(visit, "That cannot be done", NULL);
    }
}

static void serve_unsubscribe(Visit *visit)
{
    g_autofree char *address = visit_token_address(visit, "unsubscribe", TOKEN_UNSUBSCRIBE, NULL);
    if (!address)
        return;
    if (visit->request->is_post)
        recipients_unsubscribe(visit->desk->store, address, 0);
    g_autoptr(Recipient) subscriber = desk_subscriber(visit->desk, address);
    json_put_text(visit->context, "address", address);
    if (subscriber)
        visit_show(visit, "subscribe/unsubscribe.html", "Unsubscribe");
    else
        visit_say_goodbye(visit);
}

static gboolean route(Visit *visit, GError **error)
{
    const WebRequest *request = visit->request;
    if (request->problem) {
        visit_complain(visit, request->status, request->problem);
        visit_notice(visit, reason_of(request->status), NULL);
    } else if (g_hash_table_contains(request->query, "unsubscribe")) {
        serve_unsubscribe(visit);
    } else if (g_hash_table_contains(request->query, "confirm")) {
        serve_confirm(visit);
    } else if (g_hash_table_contains(request->query, "manage")) {
        manage_serve(visit);
    } else if (request->is_post) {
        return take_signup(visit, error);
    } else {
        show_signup(visit, request->query);
    }
    return TRUE;
}

char *web_respond(const Desk *desk, const WebRequest *request, gboolean *mails, GError **error)
{
    g_autoptr(cJSON) context = context_new(desk->config);
    Visit visit = {.desk = desk, .request = request, .context = context, .status = HTTP_OK};
    if (request->is_post && !request->problem)
        store_begin(desk->store);
    else
        store_begin_reading(desk->store);
    g_autofree char *page = route(&visit, error)
                                ? templates_render(desk->templates, visit.template, context, error)
                                : NULL;
    if (!page)
        store_rollback(desk->store);
    if (!page || !store_commit(desk->store, error))
        return NULL;
    *mails = visit.mails;
    return response_of(visit.status, "html", page);
}
