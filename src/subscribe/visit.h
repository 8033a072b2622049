/* One request on its way to a page. The routes fill it in, and web.c renders it. */
#pragma once

#include "subscribe/desk.h"
#include "subscribe/web_request.h"

typedef struct {
    const Desk *desk;
    const WebRequest *request;
    cJSON *context;
    const char *template;
    HttpStatus status;
    gboolean mails; /* a reply may have entered the outbox */
} Visit;

void visit_show(Visit *visit, const char *template, const char *title);

/* A page with one paragraph, which may be NULL. */
void visit_notice(Visit *visit, const char *title, const char *text);

/* Says, above the page, why nothing was changed. */
void visit_complain(Visit *visit, HttpStatus status, const char *problem);

/* The address of the token in the query parameter `name`. If it has none, gives NULL and shows a
 * page that is the same for every reason. */
char *visit_token_address(Visit *visit, const char *name, TokenPurpose purpose, gint64 *row);

/* The page for an address that is no longer subscribed. */
void visit_say_goodbye(Visit *visit);
