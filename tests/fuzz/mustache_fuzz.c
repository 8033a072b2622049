#include "base/text.h"
#include "fuzz.h"
#include "template/mustache.h"

/* The input is the template, and also its own partial "s". */
static char *load(const char *name, char **place, gpointer source, G_GNUC_UNUSED GError **error)
{
    *place = g_strdup(name);
    return g_strdup(g_str_equal(name, "s") ? source : "{{a}}\n{{b.c}}\n");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(cJSON) model = cJSON_Parse(
        "{\"a\": \"<\\u6f22 'x y'> https://example.org/_\", \"b\": {\"c\": 1.5}, \"l\": [{\"l\": []}], \"n\": null}");
    g_autofree char *source = text_decode((const char *)data, size, NULL);
    g_autoptr(Mustache) engine = mustache_new(load, source);
    if (mustache_check(engine, "s", NULL))
        g_free(mustache_render(engine, "s", model, (Escape)(size % 3), NULL));
    return 0;
}
