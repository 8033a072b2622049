#include "cli/cli.h"
#include "job/ingest.h"

static gboolean run(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, error) || !cli_configure(cli, TRUE, error))
        return FALSE;
    if (cli->config->sources->len == 0)
        return error_set(error, ERROR_CONFIG,
                         "%s: nothing to fetch; add a [source NAME] with a url", cli->config->path);
    return cli_lock_store(cli, error) &&
           cli_judge(cli, ingest_sources(&cli->context, error), error);
}

const Command fetch_command = {
    "fetch",
    "",
    0,
    0,
    "Read new mail from the configured sources into the store.",
    "  botdigest fetch",
    run,
};
