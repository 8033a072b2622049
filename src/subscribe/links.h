/* Builds the links with which a subscriber manages the subscription. They are routes that must keep
 * working. */
#pragma once

#include "view/view.h"

/* `key` is the store's token key. */
Footer links_footer(const Config *config, const Recipient *subscriber, const char *key);
void links_footer_clear(Footer *footer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Footer, links_footer_clear)

/* The CGI's URL with "?QUERY" or "?NAME=TOKEN"; NULL if there is no CGI. */
char *links_with_query(const Config *config, const char *query);
char *links_page(const Config *config, const char *name, const char *token);
