/* Links to the site's pages and to the project's repository. An "href" is relative to the site's
 * root, and `pages` is the set that View describes. Results are newly allocated. */
#pragma once

#include "base/json.h"
#include "view/view.h"

/* `path` in the configured site; NULL if there is none. Frees `path`. */
char *links_site_url(const Config *config, char *path);

/* The page of a commit that acts on `pull`, or of its PR; NULL if `commit` is. `pull` shows where
 * the repository is, unless it stands for the builds with no PR. */
char *links_commit(const Config *config, const Pull *pull, const Commit *commit);

/* The page of the PR or commit that closed an incident; NULL if there is none. */
char *links_closing(const Config *config, const Incident *incident);

/* The page that holds the report, at its failure's anchor or at its own. */
char *links_failure_href(const Report *report, GTimeZone *zone);
char *links_report_href(const Report *report, GTimeZone *zone);

/* `path` if the site has that page, and otherwise NULL. Frees `path`. `pages` may be NULL. */
char *links_existing(GHashTable *pages, char *path);

/* Appends {label, href, first} to a list. Takes both strings. */
cJSON *links_append(cJSON *links, char *label, char *href);

/* Sets "test", "place", "summary", "kind_label" and "history_href". */
void links_put_cause(cJSON *object, GHashTable *pages, const Cause *cause);

/* Gives one of the topic's cards its links within the site. */
void links_put_card(cJSON *card, const View *view, const Topic *topic);
