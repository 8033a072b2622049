#include "buildbot/refresh.h"
#include "cli/cli.h"

static gboolean run(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, error) || !cli_configure(cli, TRUE, error))
        return FALSE;
    if (!cli->config->buildbot.url)
        return error_set(error, ERROR_CONFIG, "%s: no Buildbot to ask; add a url to [buildbot]",
                         cli->config->path);
    return cli_lock_store(cli, error) &&
           cli_judge(cli, refresh_reports(&cli->context, error), error);
}

const Command refresh_command = {
    "refresh",
    "",
    0,
    0,
    "Ask Buildbot about recent reports.\n"
    "Finds recoveries, and causes that only a full log shows. Each open question\n"
    "is asked at most hourly.",
    "  botdigest refresh\n"
    "  botdigest -v refresh",
    run,
};
