#include "view/privacy.h"

#include <string.h>

#define MASK "..."
#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z

/* The length of the domain that `text` starts with, or 0. It must end in a dot and letters, which
 * spares symbols such as f@plt and memcpy@GLIBC_2.14. */
static gsize domain_length(const char *text)
{
    gsize length = strspn(text, LETTERS G_CSET_DIGITS ".-");
    while (length > 0 && !g_ascii_isalnum(text[length - 1]))
        length--;
    gsize ending = length;
    while (ending > 0 && g_ascii_isalpha(text[ending - 1]))
        ending--;
    gboolean is_domain = ending >= 2 && text[ending - 1] == '.' && length - ending >= 2;
    return is_domain && text[length] != '_' ? length : 0;
}

void privacy_mask_text(char *text)
{
    char *out = text, *pending = text;
    for (char *at = text; (at = strchr(at, '@'));) {
        gboolean follows_name = at > pending && (g_ascii_isalnum(at[-1]) || strchr("_-+]", at[-1]));
        at++;
        gsize length = follows_name ? domain_length(at) : 0;
        if (!length)
            continue;
        memmove(out, pending, at - pending);
        out = mempcpy(out + (at - pending), MASK, strlen(MASK)); /* no domain is shorter */
        pending = at += length;
    }
    if (pending != text)
        memmove(out, pending, strlen(pending) + 1);
}

void privacy_mask(cJSON *model)
{
    for (cJSON *item = model->child; item; item = item->next) {
        if (item->child)
            privacy_mask(item);
        else if (item->valuestring)
            privacy_mask_text(item->valuestring);
    }
}
