/* The response to one request. A route fills it in, and web.c renders it. */
#pragma once

#include "subscribe/subscriptions.h"
#include "subscribe/web_request.h"

typedef struct {
    const Context *context;
    const WebRequest *request;
    cJSON *model;
    const char *template;
    HttpStatus status;
    gboolean mails; /* a reply may have entered the outbox */
} WebResponse;

void web_response_show(WebResponse *response, const char *template, const char *title);

/* A page with one paragraph, which may be NULL. */
void web_response_notice(WebResponse *response, const char *title, const char *text);

/* Says, above the page, why nothing was changed. */
void web_response_error(WebResponse *response, HttpStatus status, const char *problem);

/* Returns the address of the token in the query parameter `name`. For an invalid token, returns
 * NULL and shows an error page that does not reveal what was wrong. */
char *web_response_token_address(WebResponse *response, const char *name, TokenPurpose purpose,
                                 gint64 *row);

/* The page for an address that is no longer subscribed. */
void web_response_unsubscribed(WebResponse *response);
