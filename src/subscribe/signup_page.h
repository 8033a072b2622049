/* The page with no token, on which anyone signs up or asks for their manage link. */
#pragma once

#include "subscribe/web_page.h"

gboolean signup_page_post(WebPage *page, GError **error);
void signup_page_show(WebPage *page);
