#include "cli/cli.h"
#include "job/run.h"

static gboolean run(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, error) || !cli_configure(cli, TRUE, error))
        return FALSE;
    const Config *config = cli->config;
    if (config->sources->len == 0 && !config_can_send(config) && !config->site.path &&
        !config->buildbot.url)
        return error_set(error, ERROR_CONFIG,
                         "%s: nothing to do; give a source a url, and fill in [smtp]",
                         config->path);
    return cli_lock_store(cli, error) && run_all(&cli->context, error);
}

const Command run_command = {
    "run",
    "",
    0,
    0,
    "The cron job: fetch, then do all else that is configured.\n"
    "It may be called every minute, and prints nothing when all is well.",
    "  botdigest run\n"
    "  botdigest -v --now 2026-03-04T00:05Z run",
    run,
};
