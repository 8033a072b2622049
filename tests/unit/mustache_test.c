#include "template/templates.h"

#include <string.h>

/* Serves a case's "template" as "main", and its "partials" by name. */
static char *load_from_case(const char *name, char **place, gpointer data,
                            G_GNUC_UNUSED GError **error)
{
    const cJSON *source = strcmp(name, "main") == 0
                              ? cJSON_GetObjectItem(data, "template")
                              : cJSON_GetObjectItem(cJSON_GetObjectItem(data, "partials"), name);
    *place = g_strdup(name);
    return g_strdup(cJSON_GetStringValue(source));
}

static char *render_case(const cJSON *test, GError **error)
{
    g_autoptr(Mustache) engine = mustache_new(load_from_case, (gpointer)test);
    return mustache_render(engine, "main", cJSON_GetObjectItem(test, "data"), ESCAPE_HTML, error);
}

static char *render(const char *source, const char *json, GError **error)
{
    g_autoptr(cJSON) test = cJSON_CreateObject();
    cJSON_AddStringToObject(test, "template", source);
    cJSON_AddItemToObject(test, "data", cJSON_Parse(json));
    return render_case(test, error);
}

/* Renders each of the "tests" in `json`, which has the specification's layout. Returns how many. */
static int check_cases(const char *json)
{
    g_autoptr(cJSON) file = cJSON_Parse(json);
    const cJSON *tests = cJSON_GetObjectItem(file, "tests"), *test;
    cJSON_ArrayForEach (test, tests) {
        g_test_message("%s", cJSON_GetStringValue(cJSON_GetObjectItem(test, "template")));
        g_autofree char *output = render_case(test, NULL);
        g_assert_cmpstr(output, ==, cJSON_GetStringValue(cJSON_GetObjectItem(test, "expected")));
    }
    return cJSON_GetArraySize(tests);
}

static void renders_our_cases(gconstpointer topic)
{
    g_autofree char *path =
        g_strdup_printf("%s/mustache/%s.json", g_test_get_dir(G_TEST_DIST), (const char *)topic);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpint(check_cases(text), >, 0);
}

static void passes_the_specification(void)
{
    static const char *const modules[] = {"comments", "delimiters", "interpolation",
                                          "inverted", "partials",   "sections"};
    int passed = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(modules); i++) {
        g_autofree char *path = g_strdup_printf("%s/../../shared/data/mustache-spec/%s.json",
                                                g_test_get_dir(G_TEST_DIST), modules[i]);
        g_autofree char *text = NULL;
        if (!g_file_get_contents(path, &text, NULL, NULL)) {
            g_test_skip("../shared/data/mustache-spec is absent");
            return;
        }
        passed += check_cases(text);
    }
    g_assert_cmpint(passed, ==, 136);
}

static void errors_name_file_and_line(void)
{
    static const char *const cases[][2] = {
        {"a\n{{#x}}\nb", "main:2: {{#x}} is never closed*"},
        {"{{#x}}\n\n{{/y}}", "main:3: found {{/y}}, but {{#x}} from line 1*"},
        {"\n{{/x}}", "main:2: {{/x}} closes no section*"},
        {"\n\n{{x", "main:3: a tag is never closed*"},
        {"{{x}\n{{y}}", "main:1: a tag needs one name*"},
        {"{{=a=}}", "main:1: new delimiters*"},
        {"\n {{>main}}\n", "main:2: *limit on nesting of 64*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *output = render(cases[i][0], "{}", &error);
        g_assert_null(output);
        g_test_message("%s", error->message);
        g_assert_true(g_pattern_match_simple(cases[i][1], error->message));
    }
}

#define TEN "abcdefghi "
#define SEVENTY TEN TEN TEN TEN TEN TEN TEN
#define SIXTY_NINE TEN TEN TEN TEN TEN TEN "abcdefghi"
#define LONG_URL                                                                                   \
    "https://example.org/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"

static void lays_out_text(void)
{
    static const char *const cases[][2] = {
        {"{{#wrap}}" SEVENTY "12345678{{/wrap}}", SEVENTY "12345678"},
        {"{{#wrap}} " SEVENTY "12345678{{/wrap}}", " " SIXTY_NINE "\n   12345678"},
        {"{{#flow}} " SEVENTY "12345678{{/flow}}", " " SIXTY_NINE "\n 12345678"},
        {"{{#wrap}}see " LONG_URL " now{{/wrap}}", "see\n  " LONG_URL "\n  now"},
        {"{{#command}}" SEVENTY "'a b c d e'{{/command}}", SIXTY_NINE " \\\n  'a b c d e'"},
        {"{{#clip}}" SEVENTY "123456789{{/clip}}", SEVENTY "12345..."},
        {"{{#clip}}see " LONG_URL "{{/clip}}", "see ..."},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *output = render(cases[i][0], "{}", NULL);
        g_assert_cmpstr(output, ==, cases[i][1]);
    }
}

static void built_in_templates_parse(void)
{
    g_autoptr(Mustache) templates = templates_open(NULL);
    g_autoptr(GError) error = NULL;
    templates_check(templates, &error);
    g_assert_no_error(error);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    static const char *const topics[] = {"interpolation", "sections",   "inverted",  "comments",
                                         "partials",      "delimiters", "standalone"};
    for (gsize i = 0; i < G_N_ELEMENTS(topics); i++) {
        g_autofree char *name = g_strconcat("/mustache/renders/", topics[i], NULL);
        g_test_add_data_func(name, topics[i], renders_our_cases);
    }
    g_test_add_func("/mustache/passes-the-specification", passes_the_specification);
    g_test_add_func("/mustache/errors-name-file-and-line", errors_name_file_and_line);
    g_test_add_func("/mustache/lays-out-text", lays_out_text);
    g_test_add_func("/mustache/built-in-templates-parse", built_in_templates_parse);
    return g_test_run();
}
