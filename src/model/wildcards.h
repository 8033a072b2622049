/* A set of patterns as text_matches reads them, prepared so that hundreds are cheap to try. */
#pragma once

#include <glib.h>

typedef struct Wildcards Wildcards;

Wildcards *wildcards_new(void);
void wildcards_free(Wildcards *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wildcards, wildcards_free)

void wildcards_add(Wildcards *set, const char *pattern);

/* Whether any pattern matches any of `names` (const char *). */
gboolean wildcards_match(const Wildcards *set, const GPtrArray *names);
