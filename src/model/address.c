#include "model/address.h"

#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define ADDRESS_MAX_BYTES 254
#define MAILBOX_MAX_BYTES 600
#define MASK "..."
#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z

static char *with_ascii_domain(const char *address)
{
    const char *at = strrchr(address, '@');
    g_autofree char *domain = at && !g_str_is_ascii(at) ? g_hostname_to_ascii(at + 1) : NULL;
    return domain ? g_strdup_printf("%.*s@%s", (int)(at - address), address, domain)
                  : g_strdup(address);
}

char *address_as_typed(const char *text, GError **error)
{
    static Pattern mailbox = PATTERN("(?i)^[ \\t]*(?|[^<>\\r\\n]*<(?:mailto:)?([^<>\\s]+)>|"
                                     "(?:mailto:)?([^<>\\s]+))[ \\t]*\\z");
    /* No leading "-", "|" or "/": sendmail would read an option, a program or a file. */
    static Pattern plain = PATTERN("^[\\w+'][\\w#$&'*+/=?^~-]*(?:\\.[\\w#$&'*+/=?^~-]+)*@"
                                   "[A-Za-z0-9][A-Za-z0-9-]*(?:\\.[A-Za-z0-9][A-Za-z0-9-]*)*\\z");
    gboolean readable = strlen(text) <= MAILBOX_MAX_BYTES && g_utf8_validate(text, -1, NULL);
    g_autofree char *inner = readable ? pattern_capture(&mailbox, text, 1) : NULL;
    g_autofree char *address = inner ? with_ascii_domain(inner) : NULL;
    if (address && strlen(address) <= ADDRESS_MAX_BYTES && g_str_is_ascii(address) &&
        pattern_test(&plain, address))
        return g_steal_pointer(&address);
    g_autofree char *line = text_one_line(text);
    g_autofree char *shown = text_truncate(line, 80);
    error_set(error, ERROR_USAGE, "\"%s\" is not a mail address; write one like name@example.org",
              shown);
    return NULL;
}

char *address_parse(const char *text, GError **error)
{
    g_autofree char *address = address_as_typed(text, error);
    return address ? g_ascii_strdown(address, -1) : NULL;
}

char *address_display_name(const char *text)
{
    static Pattern name = PATTERN("^\\s*\"?([^<]*?)\"?\\s*<");
    return pattern_capture(&name, text, 1);
}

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

void address_mask(char *text)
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
