/* Signed tokens, which prove that their holder reads an address's mail. */
#pragma once

#include <glib.h>

/* A token is good for its own purpose only. TOKEN_TEXT signs a text, and grants nothing. */
typedef enum {
    TOKEN_CONFIRM = 'c',
    TOKEN_MANAGE = 'm',
    TOKEN_UNSUBSCRIBE = 'u',
    TOKEN_NOTE = 'n',
    TOKEN_TEXT = 't',
} TokenPurpose;

/* A token is 49 lower-case letters and digits: short enough to survive in a subject or a quoted
 * line, in any letter case, and it does not show the address. */
#define TOKEN_LENGTH 49

typedef struct {
    TokenPurpose purpose;
    gint64 row;     /* of the recipient, or of the request to confirm; rows are never reused */
    gint64 expires; /* 0: never */
    const char *incident; /* for TOKEN_NOTE, its id, which follows the 49 characters */
} Token;

/* `holder` names whose token it is. It is signed, but the token does not contain it. */
char *token_sign(const Token *token, const char *holder, const char *key);

/* Reads a token's fields without verifying it, so that its address can be looked up. */
gboolean token_peek(const char *text, Token *token);

/* Whether we signed `text` for this purpose and holder, and it has not expired. The comparison
 * takes constant time. */
gboolean token_verify(const char *text, TokenPurpose purpose, const char *holder, const char *key,
                      gint64 now);
