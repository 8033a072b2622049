/* Renders the text and the HTML of a mail. */
#pragma once

#include "model/recipient.h"
#include "template/templates.h"

typedef struct {
    char *text; /* NULL if the format has none, like `html` */
    char *html;
} MailParts;

void render_clear_parts(MailParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MailParts, render_clear_parts)

/* Renders NAME.txt, NAME.html or both. Clear `parts` even if this fails. */
gboolean render_parts(Mustache *templates, const char *name, const cJSON *model, MailFormat format,
                      MailParts *parts, GError **error);
