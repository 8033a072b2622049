/* A digest's reports as one list by time, and ways to group them. `entries` always holds
 * const Entry *, by time, and results borrow from it. */
#pragma once

#include "view/digest.h"

/* One cause in one report. */
typedef struct {
    const Report *report;
    const Failure *failure; /* the digest's */
    const Cause *cause;
    Verdict verdict;
    int day;           /* since 1970, in the zone that the list was made for */
    GPtrArray *flakes; /* Entry *: the report's further causes that are flakes; may be NULL */
} Entry;

/* One entry for each report, with its main cause. */
GPtrArray *entries_of(const Digest *digest, GTimeZone *zone);

/* The entries, each followed by its flakes. */
GPtrArray *entries_with_flakes(const GPtrArray *entries);

typedef struct {
    char *key;
    GPtrArray *entries; /* never empty */
    guint weight;       /* set by entries_rank */
} Group;

/* Returns a new string, or NULL to leave the entry out. */
typedef char *(*GroupKey)(const Entry *entry);

char *entries_by_day(const Entry *entry);   /* "2026-03-03" */
char *entries_by_month(const Entry *entry); /* "2026-03" */
char *entries_by_pull(const Entry *entry);
char *entries_by_builder(const Entry *entry);
char *entries_by_id(const Entry *entry);
char *entries_by_failure(const Entry *entry);

/* Group *, in the order of their first entries. */
GPtrArray *entries_groups(const GPtrArray *entries, GroupKey key_of);

/* The same, heaviest first; then largest first. `weigh` may be NULL. */
GPtrArray *entries_rank(const GPtrArray *entries, GroupKey key_of,
                        guint (*weigh)(const GPtrArray *entries));

const Entry *entries_first(const GPtrArray *entries);
const Entry *entries_last(const GPtrArray *entries);

/* The entries of the `days` days that end with the last entry's. */
GPtrArray *entries_last_days(const GPtrArray *entries, int days);

/* Their reports, as const Report *. */
GPtrArray *entries_reports(const GPtrArray *entries);

Counts entries_count(const GPtrArray *entries);

/* A digest of just these entries. */
Digest *entries_digest(const Analysis *analysis, const GPtrArray *entries, const Window *window);
