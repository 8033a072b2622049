/* The subscription pages. docs/subscriptions.md lists the routes. */
#pragma once

#include "subscribe/subscriptions.h"
#include "subscribe/web_request.h"

/* The CGI response, with its header; the transaction is over by then. Only a POST changes the
 * store. Sets *mails if a reply may be waiting in the outbox. Fails if the store or a template
 * does, and nothing has changed then. */
char *web_respond(const Context *context, const WebRequest *request, gboolean *mails,
                  GError **error);

/* A response that needs no config, store or template. */
char *web_plain_response(HttpStatus status, const char *text);
