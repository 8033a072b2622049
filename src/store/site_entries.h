/* The judged reports in the site's index. The pages that cover more than a week are made of these.
 */
#pragma once

#include "base/cleanup.h"
#include "model/report.h"
#include "model/verdict.h"
#include "model/window.h"
#include "store/store.h"

/* Why a report is listed under a failure's id. */
typedef enum {
    ROLE_MAIN,    /* it is that of its main cause; each report has one such entry */
    ROLE_FURTHER, /* it is that of a further breakage, in a build of several commits */
    ROLE_FLAKE,   /* it is that of a further cause, which is a flake */
    ROLE_FORMER,  /* its main cause had it under earlier rules */
} EntryRole;

/* What pages count and group by. What they only show is in the entry's details. */
typedef struct {
    gint64 row; /* set in an entry that was read */
    gint64 time;
    int day; /* since 1970, in the site's zone */
    EntryRole role;
    Verdict verdict;
    gboolean has_history; /* the id has a page */
    RecoveryState recovery;
    gint64 recovery_time;
    const char *builder;
    const char *worker; /* may be NULL, like pull and author */
    const char *pull;   /* "#300412" */
    const char *author; /* what names the author's page */
    const char *id;
    const char *url;
    gint64 open_report; /* the report's serial if its breakage is open or red, and otherwise 0 */
} SiteEntry;

typedef struct {
    GPtrArray *all; /* SiteEntry *, by time */
    GStringChunk *strings;
} SiteEntries;

void site_entries_free(SiteEntries *entries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SiteEntries, site_entries_free)

SiteEntries *site_entries_between(Store *index, gint64 since, gint64 until);
SiteEntries *site_entries_with_id(Store *index, const char *id);
SiteEntries *site_entries_of_builder(Store *index, const char *builder);

/* The newest `most` of the main and further entries. With an `author`, only of that author's. */
SiteEntries *site_entries_newest(Store *index, const char *author, guint most);
gint64 site_entries_count_of_author(Store *index, const char *author);

/* The values of open_report, as gint64. */
GArray *site_entries_open_reports(Store *index);

/* Never NULL. */
cJSON *site_entries_details(Store *index, const SiteEntry *entry);

/* Replaces the entries of a span of time, and tells which of them are not as they were. */
typedef struct EntryUpdate EntryUpdate;
typedef void (*EntryVisitor)(const SiteEntry *entry, gpointer data);

/* `changed` is called for each entry that is added or deleted. */
EntryUpdate *site_entries_begin_update(Store *index, const Window *span, EntryVisitor changed,
                                       gpointer data);
void site_entries_put(EntryUpdate *update, const SiteEntry *entry, const cJSON *details);

/* Deletes the span's entries that were not put again, and frees `update`. */
void site_entries_end_update(EntryUpdate *update);
