#include "subscribe/web.h"

#include "base/json.h"
#include "subscribe/access.h"
#include "subscribe/subscribers.h"
#include "subscribe/web_page.h"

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
    [HTTP_SEE_OTHER] = "See Other",
    [HTTP_BAD_REQUEST] = "Bad Request",
    [HTTP_FORBIDDEN] = "Forbidden",
    [HTTP_NOT_FOUND] = "Not Found",
    [HTTP_METHOD_NOT_ALLOWED] = "Method Not Allowed",
    [HTTP_CONTENT_TOO_LARGE] = "Content Too Large",
    [HTTP_URI_TOO_LONG] = "URI Too Long",
    [HTTP_UNSUPPORTED_MEDIA_TYPE] = "Unsupported Media Type",
    [HTTP_SERVICE_UNAVAILABLE] = "Service Unavailable",
};

static char *format_response(HttpStatus status, const char *headers, const char *subtype,
                             const char *body)
{
    return g_strdup_printf("Status: %d %s\r\nContent-Type: text/%s; charset=utf-8\r\n"
                           "Content-Length: %zu\r\n%s" SECURITY_HEADERS "\r\n%s",
                           status, reason_phrases[status], subtype, strlen(body), headers, body);
}

char *web_format(HttpStatus status, const char *subtype, const char *body)
{
    return format_response(status,
                           status == HTTP_METHOD_NOT_ALLOWED ? "Allow: GET, HEAD, POST\r\n" : "",
                           subtype, body);
}

static const WebRoute *route_of(GHashTable *query)
{
    static const WebRoute *const routes[] = {&unsubscribe_route, &confirm_route, &manage_route,
                                             &note_route};
    for (gsize i = 0; i < G_N_ELEMENTS(routes); i++)
        if (g_hash_table_contains(query, routes[i]->name))
            return routes[i];
    return &signup_route;
}

static void read_subscriber(WebPage *page)
{
    g_clear_pointer(&page->subscriber, recipient_free);
    page->subscriber = page->address ? subscriptions_find(page->context, page->address) : NULL;
}

/* Returns the header that sends the browser on to the next page, or NULL to answer in place. */
static char *redirect_header(const WebPage *page, const WebRoute *route)
{
    /* RFC 8058 forbids redirecting a mail program's POST. Only our own button names an action. */
    gboolean is_one_click =
        route->purpose == TOKEN_UNSUBSCRIBE && !*web_request_field(page->form, "action");
    g_autofree char *query = web_request_encode(page->query);
    if (!query || is_one_click)
        return NULL;
    /* It is relative, because the policy above lets a form lead only to the host that served it. */
    g_autofree char *url = access_url(page->context->config, query, NULL);
    return g_strconcat("Location: ", strchr(url, '?'), "\r\n", NULL);
}

/* Fills in the page's model. Sets *redirect if the response is one. */
static gboolean serve(WebPage *page, const WebRequest *request, char **redirect, GError **error)
{
    const WebRoute *route = route_of(request->query);
    const char *token = route->name ? web_request_field(request->query, route->name) : NULL;
    g_autofree char *address =
        token ? access_address(page->context, token, route->purpose, &page->row) : NULL;
    if (token && !address) {
        page->status = HTTP_FORBIDDEN;
        web_page_notice(page, "This link is not valid",
                        "It has expired or been cut short, or its subscription has ended. Copy all "
                        "of it from your latest mail, or ask for a new one.");
        json_take_text(page->model, "link_url",
                       access_url(page->context->config, "action=link", NULL));
        return TRUE;
    }
    g_autoptr(GHashTable) next = web_request_new_fields();
    page->address = address;
    if (address)
        json_put_text(page->model, "address", address);
    read_subscriber(page);
    page->query = request->is_post ? next : request->query;
    if (request->is_post) {
        if (token)
            web_page_set(page, route->name, token);
        if (!route->post(page, error))
            return FALSE;
        read_subscriber(page);
        *redirect = redirect_header(page, route);
    }
    const char *problem = web_page_problem(page);
    page->status = *redirect ? HTTP_SEE_OTHER : problem ? HTTP_BAD_REQUEST : HTTP_OK;
    json_put_text(page->model, "problem", problem);
    g_autoptr(RulePreview) preview = *redirect ? NULL : rule_preview_new(page->context);
    page->preview = preview;
    route->show(page);
    return TRUE;
}

char *web_respond(const Context *context, const WebRequest *request, gboolean *queued_mail,
                  GError **error)
{
    g_autoptr(cJSON) model = subscribers_new_model(context->config);
    WebPage page = {.context = context, .form = request->form, .model = model};
    if (request->error) {
        page.status = request->error->code;
        json_put_text(model, "problem", request->error->message);
        web_page_show(&page, WEB_PAGE_NOTICE, reason_phrases[page.status]);
    }
    if (request->is_post && !request->error)
        store_begin(context->store);
    else
        store_begin_reading(context->store);
    g_autofree char *redirect = NULL;
    /* A redirect renders the next page too, so that a broken template undoes the change. */
    g_autofree char *html = request->error || serve(&page, request, &redirect, error)
                                ? templates_render(context->templates, page.template, model, error)
                                : NULL;
    g_clear_pointer(&page.subscriber, recipient_free);
    if (!html)
        store_rollback(context->store);
    if (!html || !store_commit(context->store, error))
        return NULL;
    *queued_mail = page.queued_mail;
    return redirect ? format_response(page.status, redirect, "html", html)
                    : web_format(page.status, "html", html);
}
