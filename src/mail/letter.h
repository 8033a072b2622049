/* The content of a mail, decoded by GMime. */
#pragma once

#include "mail/head.h"

typedef struct {
    Head head;           /* points into the caller's bytes */
    char *text;          /* the first plain-text part, as clean UTF-8; NULL if there is none */
    char *html;          /* likewise */
    GPtrArray *attached; /* GBytes *: the mails inside, as in a digest or a forward */
    int depth;           /* of the deepest part */
    const char *excess;  /* the limit that kept parts from being read; NULL if none */
} Letter;

/* Never fails: what cannot be decoded is left out. `depth` is how deep the mail itself lies. */
Letter *letter_parse(const char *bytes, gsize length, int depth);
void letter_free(Letter *letter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Letter, letter_free)
