/* What the subscription pages share. Each route has a function that acts on a POST and one that
 * shows a page. The first shows nothing: it fills in the query of the page that comes next, so
 * that a browser can reload that page, or go back to it, without posting again. */
#pragma once

#include "model/token.h"
#include "subscribe/rule_preview.h"
#include "subscribe/subscriptions.h"
#include "subscribe/web_request.h"

typedef struct {
    const Context *context;
    const char *address;   /* of the route's token; NULL on the sign-up page */
    gint64 row;            /* of that token */
    Recipient *subscriber; /* at that address; NULL if there is none */
    GHashTable *query;     /* of the page to show */

    GHashTable *form;     /* of a POST */
    gboolean queued_mail; /* a reply may have entered the outbox */

    cJSON *model;
    const char *template;
    HttpStatus status;
    RulePreview *preview; /* NULL for the body of a redirect, which no browser shows */
} WebPage;

typedef struct {
    const char *name; /* of the query's field that holds the token; NULL if it needs none */
    TokenPurpose purpose;
    gboolean (*post)(WebPage *page, GError **error);
    void (*show)(WebPage *page);
} WebRoute;

/* Each is defined in the file of its page. */
extern const WebRoute confirm_route, manage_route, note_route, signup_route, unsubscribe_route;

/* Sets a field in the query of the next page. */
void web_page_set(WebPage *page, const char *name, const char *value);

/* Passes on to the next page what was typed into the form. */
void web_page_keep_typed(WebPage *page);

/* The same, with why nothing was changed. That text is signed, so no link can forge it. */
void web_page_refuse(WebPage *page, const char *problem);

/* The problem that web_page_refuse has put into the query, or NULL. Borrowed. */
const char *web_page_problem(const WebPage *page);

void web_page_show(WebPage *page, const char *template, const char *title);

/* A page with one paragraph. */
#define WEB_PAGE_NOTICE "subscribe/notice.html"
void web_page_notice(WebPage *page, const char *title, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The page for an address that is no longer subscribed. */
void web_page_unsubscribed(WebPage *page);

/* Adds to `object` the change's `sentence` and, if it adds a rule, that rule's `preview` for
 * `address`, which must outlive the change. */
void web_page_describe_change(const WebPage *page, cJSON *object, const Change *change,
                              const char *address);
