/* Daily limits on replies, which keep anyone from flooding a stranger through us. */
#pragma once

#include "store/context.h"

/* Fails with ERROR_USAGE for an address that a list or a program reads, which gets no reply. */
gboolean reply_limits_check_address(const Config *config, const char *address, GError **error);

/* Until when `confirmations_per_day` is used up, so that only subscribers get a reply; 0 if it is
 * not. */
gint64 reply_limits_used_up_until(const Context *context);

/* When the address may get a confirmation again; 0 if it may now, or has just had one with this
 * `content`, which may be NULL. */
gint64 reply_limits_refuse_until(const Context *context, const char *address, const char *content);

typedef enum {
    REPLY_CONFIRMATION,
    REPLY_STATUS,
    REPLY_PROVEN, /* the request came with a valid token */
} ReplyKind;

/* Whether the reply may be sent; if so, it is counted. Unless `content` is NULL, the address gets
 * only one reply with that content in an hour. */
gboolean reply_limits_take(const Context *context, const char *address, ReplyKind kind,
                           const char *content);
