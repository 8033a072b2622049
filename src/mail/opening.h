/* What a mail is, going by the first line of its text. */
#pragma once

#include <glib.h>

typedef enum {
    OPENING_OTHER,
    OPENING_REPORT,
    OPENING_BLAME,
    OPENING_COMMIT,
    OPENING_SUMMARY,
    OPENING_CREATED,
    OPENING_UPDATED,
    OPENING_PLAIN_DIGEST,
} Opening;

Opening opening_of(const char *text);

/* `text` from its first visible character. Borrowed. */
const char *opening_skip_space(const char *text);
