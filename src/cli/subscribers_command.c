#include "cli/cli.h"
#include "cli/options.h"
#include "subscribe/csv_import.h"
#include "subscribe/subscribers.h"

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL, *output = NULL, *import = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text, json or csv", "FORMAT"),
        OPTION_TEXT("output", 'o', &output, "Write to this file", "FILE"),
        OPTION_TEXT("import", 0, &import, "Subscribe the rows of this CSV file instead", "FILE"),
        {0},
    };
    int format = SUBSCRIBERS_TEXT;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) ||
        !options_choice("format", format_name, subscribers_format_names, &format, error) ||
        !cli_configure(cli, FALSE, error) ||
        !cli_open_store_as_it_is(cli, import ? STORE_WRITE : STORE_READ, error))
        return FALSE;
    if (import)
        return csv_import_file(&cli->context, import, error);
    store_begin_reading(cli->context.store);
    g_autofree char *text = subscribers_print(&cli->context, format);
    return store_commit(cli->context.store, error) &&
           cli_output(g_steal_pointer(&text), output, error);
}

const Command subscribers_command = {
    "subscribers",
    "",
    0,
    0,
    "List the subscribers, their rules and their delivery state.",
    "  botdigest subscribers\n"
    "  botdigest subscribers --format csv -o team.csv\n"
    "  botdigest subscribers --import team.csv",
    run,
};
