/* What the subscription pages share: the model that a route fills in and web.c renders, and
 * the form fields for filters and preferences. */
#pragma once

#include "subscribe/subscriptions.h"
#include "subscribe/web_request.h"

typedef struct {
    const Context *context;
    const WebRequest *request;
    cJSON *model;
    const char *template;
    HttpStatus status;
    gboolean queued_mail; /* a reply may have entered the outbox */
} WebPage;

void web_page_show(WebPage *page, const char *template, const char *title);

/* A page with one paragraph, which may be NULL. */
void web_page_notice(WebPage *page, const char *title, const char *text);

/* Says, above the page, why nothing was changed. */
void web_page_error(WebPage *page, HttpStatus status, const char *problem);

/* Returns the address of the token in the query parameter `name`. For an invalid token, returns
 * NULL and shows an error page that does not reveal what was wrong. */
char *web_page_token_address(WebPage *page, const char *name, TokenPurpose purpose, gint64 *row);

/* The page for an address that is no longer subscribed. */
void web_page_unsubscribed(WebPage *page);

/* Sets the filter of `change` from the form. Fails with ERROR_USAGE. */
gboolean web_page_read_rule(GHashTable *fields, Change *change, GError **error);

/* Sets only the preferences that differ from those `shown`, so that the others keep following the
 * config. Fails with ERROR_USAGE. */
gboolean web_page_read_preferences(GHashTable *fields, const Preferences *shown, Change *change,
                                   GError **error);

/* Adds "fields": what was typed if `fields` is given, else the values of `filter`, which may be
 * NULL too. */
void web_page_put_filters(cJSON *model, GHashTable *fields, const Filter *filter);

/* Adds "preferences": those `shown`, or what was typed over them. `fields` may be NULL. */
void web_page_put_preferences(cJSON *model, GHashTable *fields, const Preferences *shown);
