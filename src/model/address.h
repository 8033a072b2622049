/* Mail addresses: reading those that we send from or to, and masking others. */
#pragma once

#include <glib.h>

/* The bare address in "a@example.org" or "Name <a@example.org>", in lower case. It is plain ASCII
 * and safe in a header, an SMTP command and an argument list. Fails with ERROR_USAGE. */
char *address_parse(const char *text, GError **error);

/* As address_parse, but in the letter case as typed. */
char *address_as_typed(const char *text, GError **error);

/* The name before "<", without quotes; NULL if there is none. */
char *address_display_name(const char *text);

/* Cuts each address in `text` down to "ada@...", in place. */
void address_mask(char *text);
