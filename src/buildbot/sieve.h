/* Boils a log of any size down, as it arrives, to a small part that shows the same causes. */
#pragma once

#include <glib.h>

typedef struct Sieve Sieve;

/* `heading` is the line that names the step. `rules` (CauseRule *, or NULL) is borrowed. */
Sieve *sieve_new(const char *heading, const GPtrArray *rules);
void sieve_free(Sieve *sieve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sieve, sieve_free)

/* Takes the next bytes, cut anywhere. */
void sieve_add(Sieve *sieve, const char *bytes, gsize length);

/* Whether so many failures have come that more would cost much time and tell nothing new. */
gboolean sieve_is_choked(const Sieve *sieve);

/* Notes that lines are missing here, and drops the one that was cut. */
void sieve_skip(Sieve *sieve);

/* The heading, the lines that the causes need, and the end of the log, for rules yet to come.
 * Sets *shows_why to whether the main cause is known. */
GBytes *sieve_finish(Sieve *sieve, gboolean *shows_why);
