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

typedef struct {
    char *file;
    char *below;    /* what matches the files in that folder */
    GStrv literals; /* the ASCII between its wildcards, in lower case */
} PathPattern;

static PathPattern *path_pattern_new(const char *value)
{
    static Pattern not_literal = PATTERN("[*?\\x80-\\xFF]+");
    g_autofree char *lower = g_ascii_strdown(value, -1);
    PathPattern pattern = {g_strdup(value), g_strconcat(value, "/*", NULL),
                           g_regex_split(pattern_regex(&not_literal), lower, 0)};
    return g_memdup2(&pattern, sizeof pattern);
}

static void path_pattern_free(PathPattern *pattern)
{
    g_free(pattern->file);
    g_free(pattern->below);
    g_strfreev(pattern->literals);
    g_free(pattern);
}

Filter *filter_new(void)
{
    Filter *filter = g_new(Filter, 1);
    filter->paths = list_new(path_pattern_free);
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        filter->values[key] = list_new(g_free);
    return filter;
}

void filter_free(Filter *filter)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        g_ptr_array_unref(filter->values[key]);
    g_ptr_array_unref(filter->paths);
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
    if (key == FILTER_PATH && !list_has_string(filter->values[key], plain))
        g_ptr_array_add(filter->paths, path_pattern_new(plain));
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

static gboolean has_literals(const char *text, const PathPattern *pattern)
{
    for (char **literal = pattern->literals; text && *literal; literal++)
        text = strstr(text, *literal);
    return text != NULL;
}

/* One search of all the names rules most patterns out, so few are tried on each file. */
static gboolean any_path_matches(const GPtrArray *patterns, const Report *report, const Pull *pull)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_extend(files, pull->files, NULL, NULL);
    EACH (const Cause, cause, report->causes) {
        if (cause->file)
            g_ptr_array_add(files, cause->file);
        if (cause->test_file)
            g_ptr_array_add(files, cause->test_file);
    }
    g_autofree char *names = list_join(files, "\n");
    g_autofree char *lower = g_str_is_ascii(names) ? g_ascii_strdown(names, -1) : NULL;
    EACH (const PathPattern, pattern, patterns)
        if ((!lower || has_literals(lower, pattern)) &&
            (any_text_matches(files, pattern->file) || any_text_matches(files, pattern->below)))
            return TRUE;
    return FALSE;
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
        if (key == FILTER_PATH) /* it costs most, so it comes last */
            continue;
        gboolean matched = !filter_has(filter, key);
        EACH (const char, pattern, filter->values[key])
            matched = matched || value_matches(key, pattern, report, pull, verdict);
        if (!matched)
            return FALSE;
    }
    return !filter_has(filter, FILTER_PATH) || any_path_matches(filter->paths, report, pull);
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
