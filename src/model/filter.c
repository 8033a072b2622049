#include "model/filter.h"

#include "base/error.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define VALUE_MAX_BYTES 300

const char *const filter_key_names[] = {
    "author", "builder", "worker", "path", "project", "pr", "kind", "verdict", NULL,
};

Filter *filter_new(void)
{
    Filter *filter = g_new(Filter, 1);
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        filter->values[key] = list_new(g_free);
    return filter;
}

void filter_free(Filter *filter)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        g_ptr_array_unref(filter->values[key]);
    g_free(filter);
}

static gboolean check_choice(FilterKey key, const char *value, const char *const *choices,
                             GError **error)
{
    for (const char *const *choice = choices; *choice; choice++)
        if (text_matches(value, *choice))
            return TRUE;
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return error_set(error, ERROR_USAGE, "unknown %s \"%s\"; choose from %s", filter_key_names[key],
                     value, all);
}

static char *spell_one_way(FilterKey key, const char *value)
{
    static Pattern pr_decoration = PATTERN("^(?:#|https?://\\S+/pull/)");
    static Pattern path_decoration = PATTERN("^(?:\\.?/)+|/+$");
    g_autofree char *line = text_one_line(value);
    if (key == FILTER_PR)
        return pattern_replace(&pr_decoration, line, "");
    if (key == FILTER_PATH)
        return pattern_replace(&path_decoration, g_strdelimit(line, "\\", '/'), "");
    return g_steal_pointer(&line);
}

gboolean filter_add(Filter *filter, FilterKey key, const char *value, GError **error)
{
    const char *name = filter_key_names[key];
    if (strpbrk(value, "\r\n") || strlen(value) > VALUE_MAX_BYTES)
        return error_set(error, ERROR_USAGE, "the %s filter must be one line of at most %d bytes",
                         name, VALUE_MAX_BYTES);
    g_autofree char *plain = spell_one_way(key, value);
    if (!*plain)
        return error_set(error, ERROR_USAGE, "the %s filter is empty; give it a value", name);
    if (key == FILTER_PR && plain[strspn(plain, G_CSET_DIGITS "*?")])
        return error_set(error, ERROR_USAGE, "pr \"%s\" is not a number", plain);
    if ((key == FILTER_KIND && !check_choice(key, plain, cause_kind_names, error)) ||
        (key == FILTER_VERDICT && !check_choice(key, plain, verdict_names, error)))
        return FALSE;
    list_add_string_once(filter->values[key], plain);
    list_sort(filter->values[key], (GCompareFunc)strcmp);
    return TRUE;
}

gboolean filter_has(const Filter *filter, FilterKey key)
{
    return filter->values[key]->len > 0;
}

gboolean filter_is_empty(const Filter *filter)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        if (filter_has(filter, key))
            return FALSE;
    return TRUE;
}

static gboolean any_person_matches(const GPtrArray *people, const char *pattern)
{
    EACH (const Person, person, people)
        if (person_matches(person, pattern))
            return TRUE;
    return FALSE;
}

static gboolean any_text_matches(const GPtrArray *texts, const char *pattern)
{
    EACH (const char, text, texts)
        if (text_matches(pattern, text))
            return TRUE;
    return FALSE;
}

static gboolean path_matches(const char *pattern, const Report *report, const Pull *pull)
{
    g_autofree char *below = g_strconcat(pattern, "/*", NULL);
    EACH (const Cause, cause, report->causes)
        if (text_matches(pattern, cause->file) || text_matches(below, cause->file) ||
            text_matches(pattern, cause->test_file) || text_matches(below, cause->test_file))
            return TRUE;
    return any_text_matches(pull->files, pattern) || any_text_matches(pull->files, below);
}

static gboolean project_matches(const char *pattern, const Report *report)
{
    g_autoptr(GPtrArray) projects = list_split(report->project, ",");
    return any_text_matches(report->tags, pattern) || any_text_matches(projects, pattern) ||
           text_matches(pattern, report->project);
}

static gboolean value_matches(FilterKey key, const char *pattern, const Report *report,
                              const Pull *pull, Verdict verdict)
{
    char number[sizeof "-2147483648"];
    switch (key) {
    case FILTER_AUTHOR:
        return person_matches(pull->author, pattern) ||
               any_person_matches(pull->contributors, pattern) ||
               any_person_matches(report->blamed, pattern);
    case FILTER_BUILDER:
        return text_matches(pattern, report->builder);
    case FILTER_WORKER:
        return text_matches(pattern, report->worker);
    case FILTER_PATH:
        return path_matches(pattern, report, pull);
    case FILTER_PROJECT:
        return project_matches(pattern, report);
    case FILTER_PR:
        g_snprintf(number, sizeof number, "%d", report->pr);
        return report->pr && text_matches(pattern, number);
    case FILTER_KIND:
        return text_matches(pattern, cause_kind_names[report_main_cause(report)->kind]);
    default:
        return text_matches(pattern, verdict_names[verdict]);
    }
}

gboolean filter_matches(const Filter *filter, const Report *report, const Pull *pull,
                        Verdict verdict)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        gboolean matched = !filter_has(filter, key);
        EACH (const char, pattern, filter->values[key])
            matched = matched || value_matches(key, pattern, report, pull, verdict);
        if (!matched)
            return FALSE;
    }
    return TRUE;
}

char *filter_to_options(const Filter *filter)
{
    GString *options = g_string_new(NULL);
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        EACH (const char, value, filter->values[key]) {
            g_autofree char *word = text_shell_word(value);
            g_string_append_printf(options, "%s--%s %s", options->len ? " " : "",
                                   filter_key_names[key], word);
        }
    }
    return g_string_free(options, FALSE);
}

Filter *filter_parse(const char *options, GError **error)
{
    g_autoptr(Filter) filter = filter_new();
    g_auto(GStrv) words = NULL;
    if (options[strspn(options, " \t")] && !g_shell_parse_argv(options, NULL, &words, NULL)) {
        error_set(error, ERROR_USAGE, "a quote is not closed in the filter \"%s\"", options);
        return NULL;
    }
    for (char **word = words; word && *word; word++) {
        char *equals = strchr(*word, '=');
        if (equals)
            *equals = '\0';
        int key = text_choice(*word + strspn(*word, "-"), filter_key_names);
        if (key < 0) {
            g_autofree char *all = g_strjoinv(", ", (char **)filter_key_names);
            error_set(error, ERROR_USAGE, "unknown filter \"%s\"; choose from %s", *word, all);
            return NULL;
        }
        const char *value = equals ? equals + 1 : word[1] ? *++word : "";
        if (!filter_add(filter, key, value, error))
            return NULL;
    }
    return g_steal_pointer(&filter);
}

char *filter_describe(const Filter *filter)
{
    GString *words = g_string_new(filter_is_empty(filter) ? "everything" : NULL);
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        g_autofree char *values = list_join(filter->values[key], " or ");
        if (*values)
            g_string_append_printf(words, "%s%s %s", words->len ? ", " : "", filter_key_names[key],
                                   values);
    }
    return g_string_free(words, FALSE);
}
