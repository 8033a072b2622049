/* The commands that bring evidence into the store: fetch, import and refresh. */
#include "base/moment.h"
#include "buildbot/refresh.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "job/ingest.h"

static gboolean run_fetch(Cli *cli, GError **error)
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
    run_fetch,
};

static gboolean run_import(Cli *cli, GError **error)
{
    g_autofree char *since_text = NULL;
    const GOptionEntry entries[] = {OPTION_TEXT("since", 0, &since_text,
                                                "Leave out older reports: ISO 8601, or 7d ago",
                                                "TIME"),
                                    {0}};
    gint64 since = 0;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) || !cli_configure(cli, FALSE, error) ||
        (since_text && !moment_parse(since_text, cli->config->digest.timezone, cli->context.now,
                                     &since, error)) ||
        !cli_open_store(cli, STORE_WRITE, error))
        return FALSE;
    GError *first = NULL;
    for (char **location = cli->operands; *location; location++) {
        GError *fault = NULL;
        ingest_named(&cli->context, *location, since, &fault);
        error_keep_first(&first, fault);
    }
    return cli_judge(cli, error_propagate(error, first), error);
}

const Command import_command = {
    "import",
    "PATH|URL...",
    1,
    G_MAXINT,
    "Read files, folders or a pipermail archive into the store.\n"
    "Reading the same mail twice doubles nothing.",
    "  botdigest import https://lists.llvm.org/pipermail/llvm-commits/ --since 7d\n"
    "  botdigest import ~/Maildir/.llvm takeout.mbox\n"
    "  botdigest import - < report.eml",
    run_import,
};

static gboolean run_refresh(Cli *cli, GError **error)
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
    "Ask Buildbot about recent reports and the watched builders.\n"
    "Finds recoveries, and causes that only a full log shows. The builder of a\n"
    "mailed report is asked about at most hourly.",
    "  botdigest refresh\n"
    "  botdigest -v refresh",
    run_refresh,
};
