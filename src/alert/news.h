/* Reads what the alerts of one run are made from: the incidents that have changed, and the other
 * breakages of their suspects. */
#pragma once

#include "store/alerts.h"
#include "view/reverts.h"

/* A reader who was told nothing hears only of what was reported or seen red within this time. */
#define NEWS_MAX_AGE DAY

/* The span in which a thread's mails count towards its limit. */
#define NEWS_LONGEST_PAUSE WEEK

typedef struct {
    Selection *selection;
    GPtrArray *incidents; /* const Incident *: those with a failure, oldest first */
    GHashTable *reports;  /* each of those to the reports (const Report *) of its failures */
    GHashTable *changed;  /* the set of the ids of the incidents that may be news */
    GHashTable *topics;   /* the set of the pull_names whose breakages are all there */
    Reverts *reverts;     /* the recent ones */
} News;

/* Looks at what has a revision above `after`, and with `all_open` also at whatever is open.
 * `records` holds each reader's list of AlertRecord *. Call it inside a transaction. */
News *news_load(const Context *context, const GPtrArray *records, gint64 after, gboolean all_open);
void news_free(News *news);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(News, news_free)

/* Whether the thread that ends with this record has to be looked at. */
gboolean news_concerns(const News *news, const AlertRecord *record);

/* The incident that a record leads to; NULL if there is none, or if it was not read. */
const Incident *news_incident_of(const News *news, const AlertRecord *record);
