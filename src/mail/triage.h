/* Decides from a mail's first bytes how much of it to read. This costs far less than parsing it. */
#pragma once

#include "mail/headers.h"

/* The headers, separated by spaces, and the bytes of the body that triage_wanted looks at. */
#define TRIAGE_HEADERS "From Subject Reply-To Content-Type Content-Transfer-Encoding"
#define TRIAGE_BODY_BYTES 256

#define TRIAGE_WHOLE G_MAXSIZE
#define TRIAGE_COMMIT ((gsize)64 * 1024) /* enough for a commit's message and list of files */

/* Returns how many bytes of the body are needed: 0, some, or TRIAGE_WHOLE. `headers` must hold
 * TRIAGE_HEADERS, and be followed by the first TRIAGE_BODY_BYTES of the body. `length` counts both.
 * `reporter` is as for mail_type_of.
 *
 * If the answer is more than was given, ask again with those bytes: they may show a need for
 * more, as when a banner stands above the text. */
gsize triage_wanted(const Headers *headers, gsize length, const char *reporter);
