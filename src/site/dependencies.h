/* What a segment of judged reports depends on, and which segments the news in the store concerns.
 */
#pragma once

#include "judge/analysis.h"
#include "store/site_index.h"

/* Starts with all that was read for the analysis, and holds until time alone changes it. */
Dependencies *dependencies_new(const Analysis *analysis);
void dependencies_free(Dependencies *dependencies);

void dependencies_add_report(Dependencies *dependencies, gint64 serial);
void dependencies_add_reports_on(Dependencies *dependencies, int pr);
void dependencies_add_person(Dependencies *dependencies, const Person *person);

/* Any report with this cause, of whatever time. */
void dependencies_add_cause(Dependencies *dependencies, const char *id);

/* Call this before they are stored. */
void dependencies_sort(Dependencies *dependencies);

/* The store's log of changes, in the terms of Dependencies. */
typedef struct {
    gint64 position; /* of the log's end; 0 if it is empty */
    GArray *keys;    /* guint32 */
    gint64 first_commit;
    GArray *report_times; /* gint64, like the next */
    GArray *no_pull_times;
    GPtrArray *builders; /* char *: those whose state changed */
} News;

News dependencies_read_news(Store *store);
void dependencies_clear_news(News *news);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(News, dependencies_clear_news)
