/* The page that carries out a request: "?confirm=TOKEN". */
#pragma once

#include "subscribe/web_page.h"

gboolean confirm_page_post(WebPage *page, GError **error);
void confirm_page_show(WebPage *page);
