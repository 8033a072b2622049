/* Buildbot's answers: a build or a change as JSON, or else a log. */
#include "buildbot/build_json.h"
#include "buildbot/change_json.h"
#include "buildbot/log_excerpt.h"
#include "fuzz.h"
#include "store/open.h"

#include <string.h>

static void read_item(const cJSON *item)
{
    Config config = {.project = PROJECT_LLVM};
    g_autoptr(Build) build = build_json_read(item, &config.project);
    if (build) {
        fuzz_assert_clean(build->revision);
        fuzz_assert_clean(build->projects);
        fuzz_assert_clean(build->worker);
    }
    static Store *store;
    store = store ? store : store_open(NULL, STORE_WRITE, NULL);
    change_json_stream.save(&(Context){&config, store, NULL, FUZZ_NOW}, item);
    g_assert_true(store_check(store, NULL));
}

static void read_log(const char *at, const char *end)
{
    g_autoptr(LogExcerpt) excerpt = log_excerpt_new("Step 1 (build) failure", NULL);
    for (const char *stop; (stop = memchr(at, '\n', end - at)); at = stop + 1)
        log_excerpt_add(excerpt, at, stop - at);
    g_bytes_unref(log_excerpt_finish(excerpt));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    cJSON *item = text ? cJSON_Parse(text) : NULL;
    if (item)
        read_item(item);
    else
        read_log((const char *)data, (const char *)data + size);
    cJSON_Delete(item);
    return 0;
}
