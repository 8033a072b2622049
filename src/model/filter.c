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
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        filter->values[key] = list_new(g_free);
        filter->patterns[key] = wildcards_new();
    }
    return filter;
}

void filter_free(Filter *filter)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        g_ptr_array_unref(filter->values[key]);
        wildcards_free(filter->patterns[key]);
    }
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
    /* What surrounds the name. */
    static Pattern decorations[FILTER_KEY_COUNT] = {
        [FILTER_AUTHOR] = PATTERN("(?i)^(?:https?://)?(?:www\\.)?github\\.com/([\\w-]+)/?"
                                  "(?:[?#].*)?$|^[^<>]*<([^<> ]+@[^<> ]+)>$"),
        [FILTER_BUILDER] = PATTERN("^https?://\\S+/builders/(?!\\d+(?:[/?]|$))([^/?]+).*$"),
        [FILTER_PATH] = PATTERN("^https?://\\S+?/(?:blob|tree)/[^/]+/([^?#]*[^/?#]).*$|"
                                "^(?:\\.?/)+|/+$"),
        [FILTER_PR] = PATTERN("(?i)^(?:pr ?#?|[\\w./-]*#)(?=[\\d*?]+$)|"
                              "^\\S+/pull/([\\d*?]+)(?:[/?#]\\S*)?$"),
    };
    g_autofree char *line = text_one_line(value);
    if (key == FILTER_PATH)
        g_strdelimit(line, "\\", '/');
    return decorations[key].source ? pattern_replace(&decorations[key], line, "\\1\\2")
                                   : g_steal_pointer(&line);
}

void filter_add_patterns(Wildcards *patterns, FilterKey key, const char *value)
{
    wildcards_add(patterns, value + (key == FILTER_AUTHOR && *value == '@'));
    if (key == FILTER_PATH) {
        g_autofree char *below = g_strconcat(value, "/*", NULL);
        wildcards_add(patterns, below);
    }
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
    if (!list_has_string(filter->values[key], plain))
        filter_add_patterns(filter->patterns[key], key, plain);
    list_add_string_once(filter->values[key], plain);
    list_sort(filter->values[key], (GCompareFunc)strcmp);
    return TRUE;
}

void filter_extend(Filter *filter, const Filter *other)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        EACH (const char, value, other->values[key])
            filter_add(filter, key, value, NULL);
}

gboolean filter_has(const Filter *filter, FilterKey key)
{
    return filter->values[key]->len > 0;
}

gboolean filter_is_empty(const Filter *filter)
{
    return filter_count_values(filter) == 0;
}

guint filter_count_values(const Filter *filter)
{
    guint count = 0;
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        count += filter->values[key]->len;
    return count;
}

static void add_name(GPtrArray *names, const char *name)
{
    if (name)
        g_ptr_array_add(names, (char *)name);
}

static void add_person(GPtrArray *names, const Person *person)
{
    add_name(names, person->login);
    add_name(names, person->address);
    add_name(names, person->name);
}

static gboolean key_matches(const Filter *filter, FilterKey key, const Report *report,
                            const Pull *pull, Verdict verdict)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) projects = key == FILTER_PROJECT ? list_split(report->project, ",") : NULL;
    char number[sizeof "-2147483648"];
    switch (key) {
    case FILTER_AUTHOR:
        add_person(names, pull->author);
        EACH (const Person, person, pull->contributors)
            add_person(names, person);
        EACH (const Person, person, report->blamed)
            add_person(names, person);
        break;
    case FILTER_BUILDER:
        add_name(names, report->builder);
        break;
    case FILTER_WORKER:
        add_name(names, report->worker);
        break;
    case FILTER_PATH:
        g_ptr_array_extend(names, pull->files, NULL, NULL);
        EACH (const Cause, cause, report->causes) {
            add_name(names, cause->file);
            add_name(names, cause->test_file);
        }
        break;
    case FILTER_PROJECT:
        g_ptr_array_extend(names, report->tags, NULL, NULL);
        g_ptr_array_extend(names, projects, NULL, NULL);
        add_name(names, report->project);
        break;
    case FILTER_PR:
        g_snprintf(number, sizeof number, "%d", report->pr);
        add_name(names, report->pr ? number : NULL);
        break;
    case FILTER_KIND:
        add_name(names, cause_kind_names[report_main_cause(report)->kind]);
        break;
    default:
        add_name(names, verdict_names[verdict]);
    }
    return wildcards_match(filter->patterns[key], names);
}

gboolean filter_matches(const Filter *filter, const Report *report, const Pull *pull,
                        Verdict verdict)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        if (filter_has(filter, key) && !key_matches(filter, key, report, pull, verdict))
            return FALSE;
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
