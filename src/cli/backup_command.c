#include "cli/cli.h"
#include "config/private_files.h"

static gboolean run(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, error) || !cli_configure(cli, FALSE, error) ||
        !private_files_check_one(cli->operands[0], "the backup", cli->config->site.path, error))
        return FALSE;
    const char *path = cli->config->store.path;
    g_autoptr(Store) store = store_open(path, STORE_READ, error);
    if (store && !store_exists(store))
        return error_set(error, ERROR_NO_INPUT, "there is no store at %s", path);
    return store && store_backup(store, cli->operands[0], error);
}

const Command backup_command = {
    "backup",
    "FILE",
    1,
    1,
    "Copy the store, safely even while a run is at work.",
    "  botdigest backup /var/backups/botdigest.db",
    run,
};
