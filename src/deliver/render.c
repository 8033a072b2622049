#include "deliver/render.h"

void render_clear_parts(MailParts *parts)
{
    g_free(parts->text);
    g_free(parts->html);
}

gboolean render_parts(Mustache *templates, const char *name, const cJSON *model, MailFormat format,
                      MailParts *parts, GError **error)
{
    g_autofree char *text_name = g_strconcat(name, ".txt", NULL);
    g_autofree char *html_name = g_strconcat(name, ".html", NULL);
    if (format != FORMAT_HTML &&
        !(parts->text = templates_render(templates, text_name, model, error)))
        return FALSE;
    if (format != FORMAT_TEXT &&
        !(parts->html = templates_render(templates, html_name, model, error)))
        return FALSE;
    return TRUE;
}
