#include "model/token.h"
#include "base/pattern.h"

#include <string.h>

enum { FIELD_DIGITS = 9, CLAIM_LENGTH = 1 + 2 * FIELD_DIGITS };

char *token_sign(const Token *token, const char *holder, const char *key)
{
    const char *incident = token->incident ? token->incident : "";
    g_autofree char *claim = g_strdup_printf("%c%09" G_GINT64_MODIFIER "x%09" G_GINT64_MODIFIER "x",
                                             token->purpose, token->row, token->expires);
    g_autofree char *message = g_strconcat(claim, incident, "\n", holder, NULL);
    g_autofree char *signature =
        g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), message, -1);
    return g_strdup_printf("%s%.*s%s", claim, TOKEN_LENGTH - CLAIM_LENGTH, signature, incident);
}

static gint64 read_field(const char *digits)
{
    g_autofree char *field = g_strndup(digits, FIELD_DIGITS);
    return g_ascii_strtoll(field, NULL, 16);
}

gboolean token_peek(const char *text, Token *token)
{
    static Pattern form = PATTERN("(?i)^(?:[cmut][0-9a-f]{48}|n[0-9a-f]{48}i[0-9a-f]{12})\\z");
    if (!pattern_test(&form, text))
        return FALSE;
    *token = (Token){g_ascii_tolower(*text), read_field(text + 1),
                     read_field(text + 1 + FIELD_DIGITS), text + TOKEN_LENGTH};
    return TRUE;
}

gboolean token_verify(const char *text, TokenPurpose purpose, const char *holder, const char *key,
                      gint64 now)
{
    Token claim;
    if (!token_peek(text, &claim) || claim.purpose != purpose)
        return FALSE;
    g_autofree char *expected = token_sign(&claim, holder, key);
    volatile guchar difference = 0;
    for (gsize i = 0; i < TOKEN_LENGTH; i++)
        difference |= (guchar)(expected[i] ^ g_ascii_tolower(text[i]));
    return difference == 0 && (claim.expires == 0 || now < claim.expires);
}
