/* The commands that look after an installation: status and backup. */
#include "base/json.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "config/private_files.h"
#include "job/health.h"
#include "job/status.h"

static const char *const formats[] = {"text", "json", NULL};

static char *summarise(const GPtrArray *faults)
{
    GString *text = g_string_new(faults->len ? "" : "OK\n");
    EACH (const Fault, fault, faults)
        g_string_append_printf(text, "FAULT: %s: %s\n", fault->part, fault->message);
    return g_string_free(text, FALSE);
}

static gboolean run_status(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL;
    gboolean check = FALSE;
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default) or json", "FORMAT"),
        OPTION_FLAG("check", &check, "Print only the faults, and exit 75 if there is one"),
        {0},
    };
    int as_json = FALSE;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) ||
        !options_choice("format", format_name, formats, &as_json, error) ||
        !cli_configure(cli, FALSE, error) || !cli_open_store_as_it_is(cli, STORE_READ, error))
        return FALSE;
    store_begin_reading(cli->context.store);
    g_autoptr(GPtrArray) faults = health_faults(&cli->context);
    g_autoptr(cJSON) model = status_model(&cli->context, faults, !as_json);
    if (!store_commit(cli->context.store, error))
        return FALSE;
    /* An operator's broken template must not hide the state. */
    g_autoptr(Mustache) built_in = templates_open(NULL);
    g_autofree char *text = as_json ? json_print(model, TRUE)
                            : check ? summarise(faults)
                                    : templates_render(built_in, "status.txt", model, error);
    if (!text || !cli_output(text_clean(text, -1), NULL, error))
        return FALSE;
    return !check || faults->len == 0 ||
           error_set(error, ERROR_TEMPORARY, "%u fault%s", faults->len, text_plural(faults->len));
}

const Command status_command = {
    "status",
    "",
    0,
    0,
    "Show the sources, the counts, the outbox and any faults.",
    "  botdigest status\n"
    "  botdigest status --check\n"
    "  botdigest status --format json",
    run_status,
};

static gboolean run_backup(Cli *cli, GError **error)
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
    run_backup,
};
