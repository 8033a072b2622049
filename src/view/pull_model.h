/* The model of one PR with every build, for `show` and for the PR's page. */
#pragma once

#include "base/json.h"
#include "view/phrase.h"

/* Lets the site add to the object of each build. */
typedef void (*BuildHook)(cJSON *build, const Report *report, gpointer data);

/* `hook` may be NULL. */
cJSON *pull_model(const View *view, const DigestPull *entry, BuildHook hook, gpointer data);

/* The model of show.txt: "prs", with all of the digest's. */
cJSON *pull_model_of_all(const View *view);

/* "Open. It failed on 14 builders, first on 3 Mar at 03:12, and was reported on #100 and #101." */
char *pull_model_course(const TimeFormat *clock, const Incident *incident);
