/* Ways to choose and group the index's entries. `entries` always holds const SiteEntry *, by time,
 * and results borrow from it. */
#pragma once

#include "store/site_entries.h"
#include "view/digest.h"

typedef struct {
    char *key;
    GPtrArray *entries; /* never empty */
    guint weight;       /* set by groups_rank */
} Group;

/* Returns a new string, or NULL to leave the entry out. */
typedef char *(*GroupKey)(const SiteEntry *entry);

char *groups_by_day(const SiteEntry *entry);   /* "2026-03-03" */
char *groups_by_month(const SiteEntry *entry); /* "2026-03" */
char *groups_by_pull(const SiteEntry *entry);
char *groups_by_builder(const SiteEntry *entry);

/* Builds with no PR are unrelated to each other, even where they fail alike. */
char *groups_by_failure(const SiteEntry *entry);

/* Group *, in the order of their first entries. */
GPtrArray *groups_of(const GPtrArray *entries, GroupKey key_of);

/* The same, heaviest first; then largest first. `weigh` may be NULL. */
GPtrArray *groups_rank(const GPtrArray *entries, GroupKey key_of,
                       guint (*weigh)(const GPtrArray *entries));

/* How many groups there would be. */
guint groups_count(const GPtrArray *entries, GroupKey key_of);

const SiteEntry *groups_first(const GPtrArray *entries);
const SiteEntry *groups_last(const GPtrArray *entries);

/* The entries whose role is `last` or one before it. */
GPtrArray *groups_up_to_role(const GPtrArray *entries, EntryRole last);

/* The entries of the `days` days that end with the last entry's. */
GPtrArray *groups_last_days(const GPtrArray *entries, int days);

Counts groups_verdicts(const GPtrArray *entries);
