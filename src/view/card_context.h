/* What cards are made with. */
#pragma once

#include "view/phrase.h"

typedef struct {
    const Config *config;
    const Selection *selection; /* the one that holds the incident */
    TimeFormat clock;
    gboolean full;            /* there is room for lines of the log, a command and more builders */
    int names;                /* the most PRs that noise names */
    GHashTable *own_builders; /* a set of names, which come first; may be NULL */
} CardContext;
