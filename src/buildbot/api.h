/* Requests to the configured Buildbot's REST API: one at a time, within one run's budget.
 *
 * Paths are relative to api/v2/, and hold nothing from a mail or an answer but numbers and the
 * digits of SHAs. */
#pragma once

#include "base/cleanup.h"
#include "base/error.h"
#include "base/http.h"
#include "base/limits.h"
#include "config/config.h"
#include "model/build.h"

#define API_ANSWER_BYTES (4 * MIB)
#define API_OVER_BUDGET "the budget of one run was spent"

typedef struct {
    const Config *config;
    Http *http;
    char *root;              /* of the API, with any login */
    char *root_path;         /* its path alone */
    char *pages;             /* the base URL for people */
    cJSON *builders;         /* Buildbot's list of them */
    GHashTable *builder_ids; /* name to gint64 * */
    GHashTable *retired;     /* the names of the builders that no master runs any more */
    int requests;            /* made so far */
    gint64 deadline;         /* monotonic */

    /* These describe the last request that failed. */
    char *problem;        /* a few words that an edition can show */
    gboolean over_budget; /* the budget prevented it or cut it short */
    gint64 retry_after;   /* seconds for which Buildbot wants no requests; -1 if it did not say */
} Api;

/* The configured Buildbot, as report_master spells it; NULL if there is none. */
char *api_master(const Config *config);

/* Starts the budget. Fails with ERROR_CONFIG. */
Api *api_new(const Config *config, GError **error);
void api_free(Api *api);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Api, api_free)

gboolean api_has_budget(const Api *api);
gboolean api_has_half_the_budget(const Api *api);

/* Returns the array `name` of a JSON answer. Fails with ERROR_NO_INPUT if Buildbot says that the
 * resource does not exist, with ERROR_DENIED for a bad certificate, with ERROR_DATA if the answer
 * has more than `limit` bytes, and otherwise with ERROR_TEMPORARY. */
cJSON *api_list(Api *api, const char *path, const char *name, gsize limit, GError **error);

/* Takes `fault`, and passes it on unless it only says that Buildbot has deleted something old. */
gboolean api_is_gone(GError *fault, GError **error);

/* Fills builders, builder_ids and retired. Buildbot reuses ids, so each run fetches them. Fails
 * like api_list. */
gboolean api_load_builders(Api *api, GError **error);

/* Fails because the answer for `path` is not what Buildbot would give. */
gboolean api_reject(Api *api, const char *path, GError **error);

/* A member that is a whole number from 0 on; -1 if it is anything else. */
gint64 api_number(const cJSON *object, const char *name);

/* A member that is a string; "" if it is anything else. Borrowed. */
const char *api_text(const cJSON *object, const char *name);

/* `text`, which may be NULL, as one line of at most so many characters. */
char *api_line(const char *text, gsize characters);

/* The page of a build, for people. */
char *api_build_page(const Api *api, gint64 builder_id, gint64 number);
