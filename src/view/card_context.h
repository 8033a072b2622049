/* What cards are made with. */
#pragma once

#include "view/phrase.h"

typedef struct {
    const Config *config;
    const Selection *selection; /* the one that holds the incident */
    TimeFormat clock;
    gboolean full; /* the card's "full": there is room for what helps to mend it, and 12 builders */
    int names;     /* the most PRs that noise names */
    GHashTable *own_builders; /* a set of names, which come first; may be NULL */
} CardContext;
