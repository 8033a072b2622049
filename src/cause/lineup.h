/* The causes of one log: each once, in an order that does not depend on which of several
 * parallel jobs happened to fail first. */
#pragma once

#include "cause/clue.h"

#define LINEUP_MAX_CAUSES 20

typedef struct Lineup Lineup;

Lineup *lineup_new(void);
void lineup_free(Lineup *lineup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lineup, lineup_free)

/* Takes the clue's cause, which must have its signature. */
void lineup_add(Lineup *lineup, const Block *block, Clue *clue);

/* Whether a cause was added for this test, by lit's name for it or as Suite.Case. */
gboolean lineup_explains(const Lineup *lineup, const char *test);

/* Gives up the causes, as Cause *, the main one first. There may be none. */
GPtrArray *lineup_finish(Lineup *lineup);
