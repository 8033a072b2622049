/* Requests to the configured Buildbot's REST API: one at a time, within one run's budget.
 *
 * Paths are relative to api/v2/, and hold nothing from a mail or an answer but numbers and the
 * digits of SHAs.
 *
 * In this folder, a request that fails leaves its reason in api->error. A function that only asks
 * Buildbot then returns FALSE or NULL. One that also writes the store fails only if the store does,
 * and its GError is for that. */
#pragma once

#include "base/cleanup.h"
#include "base/error.h"
#include "base/http.h"
#include "base/limits.h"
#include "config/config.h"

#define API_ANSWER_BYTES (4 * MIB)
#define API_FIELD_CHARS 500
#define API_OVER_BUDGET "the budget of one run was spent"

typedef struct {
    const Config *config;
    Http *http;
    char *master;            /* as report_master spells it */
    char *root;              /* of the API, with any login */
    char *root_path;         /* its path alone */
    char *pages;             /* the base URL for people */
    cJSON *builders;         /* Buildbot's list of them */
    GHashTable *builder_ids; /* name to gint64 * */
    GHashTable *retired;     /* the names of the builders that no master runs any more */
    int requests;            /* made so far */
    gint64 deadline;         /* monotonic */
    char *path;              /* of the last request */
    GError *error;           /* why that failed; NULL if it did not, or if that was dealt with */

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

/* Asks for the path that `format` gives, and returns the array `name` of the answer. Fails with
 * ERROR_NO_INPUT if Buildbot says that the resource does not exist, with ERROR_DENIED for a bad
 * certificate, with ERROR_DATA if the answer is too large, and otherwise with ERROR_TEMPORARY. */
cJSON *api_list(Api *api, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same for an answer of at most `limit` bytes, in place of API_ANSWER_BYTES. */
cJSON *api_list_within(Api *api, const char *name, const char *path, gsize limit);

/* Drops an error with this code. Returns TRUE if no error is left. */
gboolean api_tolerate(Api *api, ErrorCode code);

/* Fails because the last answer is not what Buildbot would give. */
gboolean api_reject(Api *api);

/* Fills builders, builder_ids and retired. Buildbot reuses ids, so each run fetches them. */
gboolean api_load_builders(Api *api);

/* A member that is a whole number from 0 on; -1 if it is anything else. */
gint64 api_number(const cJSON *object, const char *name);

/* A member that is a string; "" if it is anything else. Borrowed. */
const char *api_text(const cJSON *object, const char *name);

/* `text`, which may be NULL, as one line of at most so many characters. */
char *api_line(const char *text, gsize characters);

/* The same for the value of a build's property; NULL unless that is some text. */
char *api_property(const cJSON *build, const char *name);

/* The page of a build, for people. */
char *api_build_page(const Api *api, gint64 builder_id, gint64 number);
