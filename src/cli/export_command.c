#include "cli/command.h"

static gboolean run(Cli *cli, GError **error)
{
    return cli_parse(cli, NULL, error) &&
           error_set(error, ERROR_USAGE, "this command is not built yet");
}

const Command export_command = {"export", "", 0, 0, "Not built yet.", "", run};
