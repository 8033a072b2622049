/* Keeps count of what a mail had no room for, and says so. */
#pragma once

#include "view/outline.h"

typedef struct {
    int builds;
    int urgent;          /* the failures among them that need attention */
    GPtrArray *pulls;    /* const Pull *: those that the builds are on */
    GPtrArray *resolved; /* const Pull *: those whose revert or fix goes untold */
    int rows;            /* of the table of builders */
} LeftOut;

LeftOut left_out_new(void);

/* Adds one of a topic's incidents, or with NULL all of them. */
void left_out_add(LeftOut *left_out, const Topic *topic, const Incident *incident);

/* Returns a sentence that names at most `names` PRs, or NULL if nothing was left out. Clears
 * `left_out`. */
char *left_out_finish(LeftOut *left_out, int names);
