/* The reports that an export holds, judged together, and ways to sort them into piles. */
#pragma once

#include "judge/digest.h"
#include "store/context.h"

/* A report, and the failure that it is part of. */
typedef struct {
    const Report *report;
    const Failure *failure; /* with the chosen reports only */
    int day;                /* since 1970, in the selection's zone */
} Entry;

typedef struct {
    Analysis *analysis;
    Digest *digest;
    GPtrArray *entries; /* Entry *, by time */
} Selection;

Selection *selection_load(const Context *context, const Window *window, const Filter *filter,
                          GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* In all that follows, `entries` holds const Entry *, by time, and results borrow from them. */

typedef struct {
    char *key;
    GPtrArray *entries; /* never empty */
    guint weight;       /* set by selection_rank */
} Group;

/* Returns a new string, or NULL to leave the entry out. */
typedef char *(*GroupKey)(const Entry *entry);

char *selection_by_day(const Entry *entry);   /* "2026-03-03" */
char *selection_by_month(const Entry *entry); /* "2026-03" */
char *selection_by_pull(const Entry *entry);
char *selection_by_builder(const Entry *entry);
char *selection_by_id(const Entry *entry);
char *selection_by_failure(const Entry *entry);

/* Group *, in the order of their first entries. */
GPtrArray *selection_groups(const GPtrArray *entries, GroupKey key_of);

/* The same, heaviest first; then largest first. `weigh` may be NULL. */
GPtrArray *selection_rank(const GPtrArray *entries, GroupKey key_of,
                          guint (*weigh)(const GPtrArray *entries));

const Entry *selection_first(const GPtrArray *entries);
const Entry *selection_last(const GPtrArray *entries);

/* The entries of the `days` days that end with the last entry's. */
GPtrArray *selection_last_days(const GPtrArray *entries, int days);

/* Their reports, as const Report *. */
GPtrArray *selection_reports(const GPtrArray *entries);

/* A digest of just these entries. */
Digest *selection_digest(const GPtrArray *entries, const Window *window);
