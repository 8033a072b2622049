#include "base/moment.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "job/ingest.h"

static gboolean run(Cli *cli, GError **error)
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
    run,
};
