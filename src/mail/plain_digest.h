/* Mailman's plain digest (RFC 1153 style): many mails in the text of one. */
#pragma once

#include <glib.h>

/* The mails in a digest's decoded text, as GBytes *. */
GPtrArray *plain_digest_split(const char *text);
