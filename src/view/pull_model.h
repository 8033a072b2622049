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
