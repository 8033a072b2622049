#include "cli/options.h"

#include "base/list.h"
#include "base/text.h"
#include "store/names.h"

void options_window_init(WindowOptions *options)
{
    WindowWords *words = &options->words;
    *options = (WindowOptions){
        .entries = {
            OPTION_TEXT("date", 0, &words->date, "One day: 2026-03-03, today or yesterday", "DAY"),
            OPTION_TEXT("since", 0, &words->since, "From this time: ISO 8601, or 12h or 7d ago",
                        "TIME"),
            OPTION_TEXT("until", 0, &words->until, "Up to this time, not included", "TIME"),
            OPTION_FLAG("all", &words->all, "All time"),
        }};
}

void options_window_clear(WindowOptions *options)
{
    window_words_clear(&options->words);
}

gboolean options_window(const WindowOptions *options, const Cli *cli, gboolean all_by_default,
                        Window *window, GError **error)
{
    return window_parse(&options->words, all_by_default, cli->config->digest.timezone,
                        cli->context.now, window, error);
}

void options_filter_init(FilterOptions *options)
{
    static const char *const help[FILTER_KEY_COUNT] = {
        [FILTER_AUTHOR] = "Only this login, address or name (* and ? match)",
        [FILTER_BUILDER] = "Only this builder",
        [FILTER_WORKER] = "Only this worker",
        [FILTER_PATH] = "Only this changed or failing file, or folder",
        [FILTER_PROJECT] = "Only this project or subject tag",
        [FILTER_PR] = "Only this PR",
        [FILTER_KIND] = "Only this kind: compile, link, test, crash, ...",
        [FILTER_VERDICT] = "Only likely, unclear, inherited, recurring or machine",
    };
    *options = (FilterOptions){0};
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        options->entries[key] =
            (GOptionEntry){filter_key_names[key], 0,         0,      G_OPTION_ARG_FILENAME_ARRAY,
                           &options->values[key], help[key], "VALUE"};
}

void options_filter_clear(FilterOptions *options)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        g_strfreev(options->values[key]);
}

Filter *options_filter(const FilterOptions *options, GError **error)
{
    g_autoptr(Filter) filter = filter_new();
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        for (char **value = options->values[key]; value && *value; value++)
            if (!filter_add(filter, key, *value, error))
                return NULL;
    return g_steal_pointer(&filter);
}

static void warn_if_unmatched(Store *store, FilterKey key, const char *value)
{
    /* After a failure no name is found. The command's next use of the store reports it. */
    if (names_match(store, key, value) || store_has_failed(store))
        return;
    g_autofree char *closest = names_closest(store, key, value);
    g_autofree char *hint = closest ? g_strdup_printf("; did you mean \"%s\"?", closest) : NULL;
    g_warning("--%s \"%s\" matches nothing in the store%s", filter_key_names[key], value,
              hint ? hint : "");
}

void options_warn_unmatched(const Cli *cli, const Filter *filter)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        if (key != FILTER_KIND && key != FILTER_VERDICT)
            EACH (const char, value, filter->values[key])
                warn_if_unmatched(cli->context.store, key, value);
}

gboolean options_choice(const char *option, const char *value, const char *const *choices,
                        int *index, GError **error)
{
    if (!value)
        return TRUE;
    *index = text_choice(value, choices);
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return *index >= 0 ||
           error_set(error, ERROR_USAGE, "unknown %s \"%s\"; choose from %s", option, value, all);
}
