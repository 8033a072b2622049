#include "buildbot/api.h"

#include "base/text.h"
#include "base/url.h"
#include "model/report.h"

#include <string.h>

#define API_PATH "api/v2/"
#define TIMER_SLACK (10 * G_TIME_SPAN_MILLISECOND) /* curl rounds its limit down */
#define LARGEST_NUMBER 1e15    /* a double holds every whole number up to here */
#define MAX_JSON_VALUES 100000 /* cJSON takes some 100 bytes for each, however short */

enum { HTTP_OK = 200, HTTP_NOT_FOUND = 404, HTTP_TOO_MANY_REQUESTS = 429 };

char *api_master(const Config *config)
{
    return config->buildbot.url ? report_master(config->buildbot.url) : NULL;
}

Api *api_new(const Config *config, GError **error)
{
    g_autofree char *master = api_master(config);
    if (!master) {
        error_set(error, ERROR_CONFIG,
                  "%s: no Buildbot to ask; set url in [buildbot] to its front page", config->path);
        return NULL;
    }
    const char *path = strchr(master, '/');
    g_autoptr(GUri) uri = url_parse(config->buildbot.url);
    g_autofree char *base =
        g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), g_uri_get_userinfo(uri),
                   g_uri_get_host(uri), g_uri_get_port(uri), path, NULL, NULL);
    Api *api = g_new(Api, 1);
    *api = (Api){
        .config = config,
        .http = http_new(config->buildbot.ca_file),
        .master = g_strdup(master),
        .root = g_strconcat(base, API_PATH, NULL),
        .root_path = g_strconcat(path, API_PATH, NULL),
        .pages = url_without_login(base),
        .builder_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .retired = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .deadline = g_get_monotonic_time() + config->buildbot.max_time * G_USEC_PER_SEC,
        .retry_after = -1,
    };
    return api;
}

void api_free(Api *api)
{
    http_free(api->http);
    g_free(api->master);
    g_free(api->root);
    g_free(api->root_path);
    g_free(api->pages);
    cJSON_Delete(api->builders);
    g_hash_table_unref(api->builder_ids);
    g_hash_table_unref(api->retired);
    g_free(api->path);
    g_clear_error(&api->error);
    g_free(api->problem);
    g_free(api);
}

/* Rounded up. */
static gint64 seconds_left(const Api *api)
{
    return (api->deadline - g_get_monotonic_time() + G_USEC_PER_SEC - 1) / G_USEC_PER_SEC;
}

gboolean api_has_budget(const Api *api)
{
    return api->requests < api->config->buildbot.max_requests && seconds_left(api) > 0;
}

gboolean api_has_half_the_budget(const Api *api)
{
    return api->requests <= api->config->buildbot.max_requests / 2 &&
           2 * seconds_left(api) > api->config->buildbot.max_time;
}

static gboolean fail(Api *api, ErrorCode code, const char *problem)
{
    text_replace(&api->problem, g_strdup(problem));
    api->over_budget = g_str_equal(problem, API_OVER_BUDGET);
    error_set(&api->error, code, "%s" API_PATH "%s: %s; %s in [buildbot]", api->pages, api->path,
              problem,
              api->over_budget ? "raise max_requests or max_time" : "if this lasts, check url");
    return FALSE;
}

gboolean api_reject(Api *api)
{
    return fail(api, ERROR_TEMPORARY, "the answer was not Buildbot's JSON");
}

gboolean api_tolerate(Api *api, ErrorCode code)
{
    if (api->error && api->error->code == (int)code)
        g_clear_error(&api->error);
    return !api->error;
}

/* Completes the error that http_get has set. */
static gboolean fail_in_transit(Api *api, gboolean out_of_time)
{
    int code = api->error->code;
    const char *problem = code == ERROR_DENIED    ? "its certificate was refused"
                          : code == ERROR_REFUSED ? "it redirects elsewhere"
                          : code == ERROR_DATA    ? "the answer was too large"
                          : out_of_time           ? "it was too slow"
                                                  : "it did not answer";
    text_replace(&api->problem, g_strdup(problem));
    api->over_budget = out_of_time;
    api->error->code = code == ERROR_DENIED ? ERROR_DENIED : ERROR_TEMPORARY;
    return FALSE;
}

static gboolean check_status(Api *api, const HttpAnswer *answer)
{
    if (answer->status == HTTP_OK)
        return TRUE;
    api->retry_after = http_retry_after(answer);
    if (answer->status == HTTP_TOO_MANY_REQUESTS)
        api->retry_after = MAX(api->retry_after, 0);
    /* A proxy's 404 says nothing about the build. */
    gboolean is_gone = answer->status == HTTP_NOT_FOUND && answer->body->str[0] == '{' &&
                       strstr(answer->body->str, "\"not found");
    g_autofree char *problem = g_strdup_printf("it answered HTTP %ld", answer->status);
    return fail(api, is_gone ? ERROR_NO_INPUT : ERROR_TEMPORARY, problem);
}

static gboolean get(Api *api, const char *path, gsize limit, HttpAnswer *answer)
{
    static const char *const headers[] = {"Accept: application/json", NULL};
    g_clear_error(&api->error);
    text_replace(&api->path, g_strdup(path));
    if (!api_has_budget(api))
        return fail(api, ERROR_TEMPORARY, API_OVER_BUDGET);
    api->requests++;
    g_info("asking %s" API_PATH "%s", api->pages, path);
    g_autofree char *url = g_strconcat(api->root, path, NULL);
    gint64 seconds = seconds_left(api);
    HttpRequest request = {.url = url,
                           .headers = headers,
                           .stall_timeout = api->config->buildbot.timeout,
                           .total_timeout = MAX(seconds, 1),
                           .stop_after = limit,
                           .path_prefix = api->root_path};
    gint64 end = g_get_monotonic_time() + request.total_timeout * G_USEC_PER_SEC - TIMER_SLACK;
    if (!http_get(api->http, &request, answer, &api->error))
        return fail_in_transit(api, g_get_monotonic_time() >= end);
    return check_status(api, answer);
}

/* cJSON would end a string at an escaped NUL, so this turns those into spaces. Returns FALSE if
 * there are too many values, for which cJSON has no limit. */
static gboolean make_safe_to_parse(char *text)
{
    int values = 0;
    gboolean in_string = FALSE;
    for (char *at = text; *at; at++) {
        if (*at == '\\' && at[1]) {
            if (strncmp(++at, "u0000", strlen("u0000")) == 0)
                at[strlen("u00")] = '2';
        } else if (*at == '"') {
            in_string = !in_string;
        } else if (!in_string && strchr(",[{", *at)) {
            values++;
        }
    }
    return values <= MAX_JSON_VALUES;
}

cJSON *api_list_within(Api *api, const char *name, const char *path, gsize limit)
{
    g_auto(HttpAnswer) answer = {0};
    if (!get(api, path, limit, &answer))
        return NULL;
    GString *text = answer.body;
    if (text->len > limit || !make_safe_to_parse(text->str)) {
        g_autofree char *problem = g_strdup_printf(
            "the answer was past the limit of %zu KiB or %d values", limit / KIB, MAX_JSON_VALUES);
        fail(api, ERROR_DATA, problem);
        return NULL;
    }
    g_autoptr(cJSON) json = cJSON_ParseWithOpts(text->str, NULL, TRUE);
    cJSON *list = cJSON_GetObjectItemCaseSensitive(json, name);
    if (cJSON_IsArray(list))
        return cJSON_DetachItemViaPointer(json, list);
    api_reject(api);
    return NULL;
}

cJSON *api_list(Api *api, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return api_list_within(api, name, path, API_ANSWER_BYTES);
}

gint64 api_number(const cJSON *object, const char *name)
{
    double value = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, name));
    gboolean in_range = value >= 0 && value <= LARGEST_NUMBER; /* NaN is not */
    return in_range && value == (double)(gint64)value ? (gint64)value : -1;
}

const char *api_text(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? text : "";
}

char *api_line(const char *text, gsize characters)
{
    g_autofree char *line = text_one_line(text ? text : "");
    return text_truncate(line, characters);
}

/* A property is [value, source]. */
char *api_property(const cJSON *build, const char *name)
{
    const cJSON *all = cJSON_GetObjectItemCaseSensitive(build, "properties");
    const cJSON *pair = cJSON_GetObjectItemCaseSensitive(all, name);
    g_autofree char *value =
        api_line(cJSON_GetStringValue(cJSON_GetArrayItem(pair, 0)), API_FIELD_CHARS);
    return *value ? g_steal_pointer(&value) : NULL;
}

char *api_build_page(const Api *api, gint64 builder_id, gint64 number)
{
    return g_strdup_printf("%s#/builders/%" G_GINT64_FORMAT "/builds/%" G_GINT64_FORMAT, api->pages,
                           builder_id, number);
}

gboolean api_load_builders(Api *api)
{
    const cJSON *builders = api->builders = api_list(api, "builders", "builders");
    if (!builders)
        return FALSE;
    for (const cJSON *builder = builders->child; builder; builder = builder->next) {
        gint64 id = api_number(builder, "builderid");
        const char *name = api_text(builder, "name");
        if (id < 0 || !*name)
            return api_reject(api);
        g_hash_table_insert(api->builder_ids, g_strdup(name), g_memdup2(&id, sizeof id));
        const cJSON *masters = cJSON_GetObjectItemCaseSensitive(builder, "masterids");
        if (cJSON_IsArray(masters) && !masters->child)
            g_hash_table_add(api->retired, g_strdup(name));
    }
    /* While Buildbot starts, no builder has a master yet. */
    if (g_hash_table_size(api->retired) == g_hash_table_size(api->builder_ids))
        g_hash_table_remove_all(api->retired);
    /* A Buildbot that has sent reports has builders, so one without any is still starting. */
    return builders->child || fail(api, ERROR_TEMPORARY, "it lists no builders");
}
