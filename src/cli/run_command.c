#include "cli/cli.h"
#include "cli/owner.h"
#include "cli/repeats.h"
#include "config/config_file.h"
#include "job/health.h"
#include "job/run.h"

#include <unistd.h>

/* A config that cannot be read is a standing fault too. */
static void hide_repeats(const Cli *cli)
{
    g_autoptr(Config) defaults = config_new();
    const char *path =
        cli->db_path ? cli->db_path : (cli->config ? cli->config : defaults)->store.path;
    if (owner_become(path, NULL))
        repeats_open(path, cli->config ? cli->context.now : g_get_real_time() / G_USEC_PER_SEC);
}

static gboolean run(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, error))
        return FALSE;
    gboolean configured = cli_configure(cli, TRUE, error);
    if (!cli->verbose && !isatty(STDERR_FILENO))
        hide_repeats(cli);
    if (!configured)
        return FALSE;
    const Config *config = cli->config;
    if (config->sources->len == 0 && !config_can_send(config) && !config->site.path &&
        !config->buildbot.url)
        return error_set(error, ERROR_CONFIG,
                         "%s: nothing to do; give a source a url, and fill in [smtp]",
                         config->path);
    if (!cli_lock_store(cli, error) || !run_all(&cli->context, error))
        return FALSE;
    g_autoptr(GPtrArray) faults = health_faults(&cli->context);
    if (faults->len == 0)
        repeats_forget();
    return store_check(cli->context.store, error);
}

const Command run_command = {
    "run",
    "",
    0,
    0,
    "The cron job: fetch, then do all else that is configured.\n"
    "It may be called every minute, and prints nothing when all is well.\n"
    "Without a terminal or -v, it prints a standing fault once a day.",
    "  botdigest run\n"
    "  botdigest -v --now 2026-03-04T00:05Z run",
    run,
};
