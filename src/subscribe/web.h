/* The subscription pages. docs/subscriptions.md lists the routes. */
#pragma once

#include "subscribe/subscriptions.h"
#include "subscribe/web_request.h"

/* Handles the request in one transaction, and returns the CGI response with its header. Only a POST
 * changes the store. Sets *queued_mail if a reply may be waiting in the outbox. If the store or a
 * template fails, nothing is changed. */
char *web_respond(const Context *context, const WebRequest *request, gboolean *queued_mail,
                  GError **error);

/* Returns a CGI response whose body has the type text/SUBTYPE. */
char *web_format(HttpStatus status, const char *subtype, const char *body);
