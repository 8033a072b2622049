/* The page on which a subscriber sees and edits their rules: "?manage=TOKEN". */
#pragma once

#include "subscribe/web_page.h"

gboolean manage_page_post(WebPage *page, GError **error);
void manage_page_show(WebPage *page);
