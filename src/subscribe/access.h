/* Signs and checks tokens with the store's key, and makes the links that carry them. A link that
 * has been mailed must keep working. */
#pragma once

#include "model/token.h"
#include "store/context.h"

/* It is empty only if the store has failed, and what is signed then is never committed. */
char *access_key(const Context *context);

char *access_sign(const Context *context, const Token *token, const char *holder);

/* A signature that grants nothing, and the check of one. */
char *access_sign_text(const Context *context, const char *text);
gboolean access_is_signed_text(const Context *context, const char *text, const char *signature);

/* A token that lasts as long as the subscription. Only a TOKEN_NOTE has an `incident`. */
char *access_token(const Context *context, const Recipient *subscriber, TokenPurpose purpose,
                   const char *incident);

/* Returns the address for which `token` was signed with this purpose, or NULL if it is invalid,
 * has expired, or belongs to an earlier subscription. Sets *row, unless `row` is NULL. */
char *access_address(const Context *context, const char *token, TokenPurpose purpose, gint64 *row);

/* The URL of the subscription pages, or NULL if they are off. Its query is `query`, such as
 * "manage=", and then `token` unless that is NULL. */
char *access_url(const Config *config, const char *query, const char *token);
