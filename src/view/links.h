/* Links to the site's pages and to the project's repository. An "href" is relative to the site's
 * root. Results are newly allocated. */
#pragma once

#include "base/json.h"
#include "config/config.h"
#include "model/pull.h"

/* `path` in the configured site; NULL if there is none. Frees `path`. */
char *links_site_url(const Config *config, char *path);

/* The page of a commit that acts on `pull`, or of its PR; NULL if `commit` is, or if no page is
 * known. The link that a mail gave for `pull` shows where the repository is. */
char *links_commit(const Config *config, const Pull *pull, const Commit *commit);

/* Appends {label, href, first} to a list. Takes both strings. */
cJSON *links_append(cJSON *links, char *label, char *href);
