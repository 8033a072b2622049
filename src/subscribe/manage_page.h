/* The page on which a subscriber sees and edits their rules: "?manage=TOKEN". */
#pragma once

#include "subscribe/web_page.h"

void manage_page_serve(WebPage *page);
