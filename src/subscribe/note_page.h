/* The page behind the link for notes on one incident. */
#pragma once

#include "subscribe/web_page.h"

gboolean note_page_post(WebPage *page, GError **error);
void note_page_show(WebPage *page);
