#include "base/list.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "incidents/update.h"
#include "view/good.h"
#include "view/load.h"

static const char *const formats[] = {"text", "json", NULL};

static cJSON *find(const Context *context, const Filter *filter)
{
    const Config *config = context->config;
    g_autoptr(GPtrArray) all = builder_status_all_watched(config, context->store);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new(), no_workers = g_ptr_array_new();
    EACH (BuilderState, state, all)
        if (filter_matches_builder(filter, state->name, no_workers))
            g_ptr_array_add(chosen, state);
    TimeFormat clock = {config->digest.timezone, NULL, context->now, TRUE};
    return good_new(
        &(StatusContext){config, context->store, clock, load_last_poll(context), context->now},
        chosen);
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL;
    g_auto(FilterOptions) which;
    options_filter_init(&which);
    const GOptionEntry entries[] = {
        which.entries[FILTER_BUILDER],
        OPTION_TEXT("format", 0, &format_name, "text (the default) or json", "FORMAT"),
        {0}};
    int as_json = FALSE;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) ||
        !options_choice("format", format_name, formats, &as_json, error))
        return FALSE;
    g_autoptr(Filter) filter = options_filter(&which, error);
    if (!filter || !cli_configure(cli, FALSE, error) || !cli_open_store(cli, STORE_READ, error) ||
        !incidents_begin_reading(&cli->context, error))
        return FALSE;
    g_autoptr(cJSON) good = find(&cli->context, filter);
    if (!store_commit(cli->context.store, error))
        return FALSE;
    /* A script takes the first word for a SHA, so without one only JSON is printed. */
    gboolean is_found = json_text(good, "commit") != NULL;
    if ((as_json || is_found) &&
        !cli_output(as_json ? json_print(good, TRUE)
                            : templates_render(cli->context.templates, "good.txt", good, error),
                    NULL, error))
        return FALSE;
    return is_found || error_set(error, ERROR_NO_INPUT, "%s", json_text(good, "message"));
}

const Command good_command = {
    "good",
    "",
    0,
    0,
    "Print the last commit that the watched builders have shown to be good.",
    "  git merge \"$(botdigest good | head -n 1)\"\n"
    "  botdigest good --builder 'clang-*-linux*' --format json",
    run,
};
