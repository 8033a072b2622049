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
    Filter *filter = g_new0(Filter, 1);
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

static gboolean follows(const Filter *filter, const Person *person)
{
    if (filter_has(filter, FILTER_AUTHOR) && !person->login && person->address &&
        filter->subscriber && g_ascii_strcasecmp(person->address, filter->subscriber) == 0)
        return TRUE;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    person_add_names(person, names);
    return wildcards_match(filter->patterns[FILTER_AUTHOR], names);
}

static gboolean follows_any(const Filter *filter, const GPtrArray *people)
{
    EACH (const Person, person, people)
        if (follows(filter, person))
            return TRUE;
    return FALSE;
}

gboolean filter_is_owners(const Filter *filter)
{
    return (filter_has(filter, FILTER_BUILDER) || filter_has(filter, FILTER_WORKER)) &&
           !filter_has(filter, FILTER_AUTHOR) && !filter_has(filter, FILTER_PR);
}

/* What a filter is tried on. */
typedef struct {
    const Report *report; /* may be NULL */
    const Pull *pull;
    Verdict verdict;
    gboolean is_built; /* the report names that PR, and its own people and projects count */
} Tried;

static void add_projects(GPtrArray *projects, const Tried *tried)
{
    const Report *report = tried->report;
    if (report) {
        g_ptr_array_extend_and_steal(projects, list_split(report->project, ","));
        list_add_string_once(projects, report->project);
    }
    if (report && tried->is_built) {
        EACH (const char, tag, report->tags)
            list_add_string_once(projects, tag);
        return;
    }
    EACH (const char, file, tried->pull->files) {
        g_autofree char *project = g_strndup(file, strcspn(file, "/"));
        list_add_string_once(projects, project);
    }
}

static void add_names_of_build(GPtrArray *names, FilterKey key, const Report *report)
{
    if (key == FILTER_BUILDER)
        add_name(names, report->builder);
    if (key == FILTER_WORKER)
        add_name(names, report->worker);
    if (key == FILTER_KIND)
        add_name(names, cause_kind_names[report_main_cause(report)->kind]);
    for (guint i = 0; key == FILTER_PATH && i < report->causes->len; i++) {
        const Cause *cause = report->causes->pdata[i];
        add_name(names, cause->file);
        add_name(names, cause->test_file);
    }
}

static gboolean key_matches(const Filter *filter, FilterKey key, const Tried *tried)
{
    const Pull *pull = tried->pull;
    if (key == FILTER_AUTHOR)
        return follows(filter, pull->author) || follows_any(filter, pull->contributors) ||
               (tried->is_built && follows_any(filter, tried->report->blamed));
    g_autoptr(GPtrArray) names = key == FILTER_PROJECT ? list_new(g_free) : g_ptr_array_new();
    char number[sizeof "-2147483648"];
    if (key == FILTER_PATH)
        g_ptr_array_extend(names, pull->files, NULL, NULL);
    if (key == FILTER_PROJECT)
        add_projects(names, tried);
    if (key == FILTER_PR && pull->number) {
        g_snprintf(number, sizeof number, "%d", pull->number);
        add_name(names, number);
    }
    if (key == FILTER_VERDICT)
        add_name(names, verdict_names[tried->verdict]);
    if (tried->report)
        add_names_of_build(names, key, tried->report);
    return wildcards_match(filter->patterns[key], names);
}

gboolean filter_matches_change(const Filter *filter, const Report *report, const Pull *change,
                               Verdict verdict)
{
    gboolean is_built = report && !report_is_batch(report) && report->pr == change->number &&
                        (report->pr || !pull_is_change(change));
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        if (filter_has(filter, key) &&
            !key_matches(filter, key, &(Tried){report, change, verdict, is_built}))
            return FALSE;
    return TRUE;
}

gboolean filter_follows_change(const Filter *filter, const Pull *change)
{
    Tried tried = {.pull = change};
    return (!filter_has(filter, FILTER_AUTHOR) || key_matches(filter, FILTER_AUTHOR, &tried)) &&
           (!filter_has(filter, FILTER_PR) || key_matches(filter, FILTER_PR, &tried));
}

gboolean filter_matches_builder(const Filter *filter, const char *builder, const GPtrArray *workers)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    add_name(alone, builder);
    return (!filter_has(filter, FILTER_BUILDER) ||
            wildcards_match(filter->patterns[FILTER_BUILDER], alone)) &&
           (!filter_has(filter, FILTER_WORKER) ||
            wildcards_match(filter->patterns[FILTER_WORKER], workers));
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
