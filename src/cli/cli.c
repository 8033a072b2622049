#include "cli/cli.h"

#include "alert/alerting.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/outfile.h"
#include "base/text.h"
#include "cli/owner.h"
#include "cli/terminal.h"
#include "config/config_file.h"
#include "config/private_files.h"
#include "job/rediagnose.h"
#include "notes/give.h"

void cli_clear(Cli *cli)
{
    g_clear_pointer(&cli->context.store, store_close);
    g_clear_pointer(&cli->context.templates, mustache_free);
    g_clear_pointer(&cli->config, config_free);
    g_strfreev(cli->words);
    g_strfreev(cli->operands);
    g_free(cli->config_path);
    g_free(cli->db_path);
    g_free(cli->now_text);
}

/* GOption would leak a value from before the command when another after it replaces it. */
static gboolean set_global(const char *option, const char *value, gpointer data,
                           G_GNUC_UNUSED GError **error)
{
    Cli *cli = data;
    text_replace(g_str_equal(option, "--db")    ? &cli->db_path
                 : g_str_equal(option, "--now") ? &cli->now_text
                                                : &cli->config_path,
                 g_strdup(value));
    return TRUE;
}

void cli_add_global_options(Cli *cli, GOptionContext *context)
{
    /* "Filename" values are taken as bytes; any other kind fails on UTF-8 under cron's C locale. */
    const int bytes = G_OPTION_FLAG_FILENAME;
    const GOptionEntry entries[] = {
        {"config", 'c', bytes, G_OPTION_ARG_CALLBACK, set_global, "Read this config file", "FILE"},
        {"db", 0, bytes, G_OPTION_ARG_CALLBACK, set_global, "Use this store; needs no config",
         "FILE"},
        {"now", 0, bytes, G_OPTION_ARG_CALLBACK, set_global, "Set the clock for this run", "TIME"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &cli->quiet,
         "Print no messages but errors and warnings", NULL},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &cli->verbose, "Say what is being done", NULL},
        {0},
    };
    GOptionGroup *group = g_option_group_new("main", "", "", cli, NULL);
    g_option_group_add_entries(group, entries);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, FALSE);
}

static gboolean check_operands(const Cli *cli, GError **error)
{
    const Command *command = cli->command;
    int count = (int)g_strv_length(cli->operands);
    if (count < command->least_operands)
        return error_set(error, ERROR_USAGE, "%s needs %s", command->name, command->operands);
    if (count > command->most_operands)
        return error_set(error, ERROR_USAGE, "%s does not expect \"%s\"", command->name,
                         cli->operands[command->most_operands]);
    return TRUE;
}

gboolean cli_parse(Cli *cli, const GOptionEntry *const *tables, GError **error)
{
    const Command *command = cli->command;
    g_autofree char *program = g_strconcat("botdigest ", command->name, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    cli_add_global_options(cli, context);
    for (; tables && *tables; tables++)
        g_option_context_add_main_entries(context, *tables, NULL);
    gboolean help = FALSE;
    const GOptionEntry common[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->operands, NULL, NULL},
        {0},
    };
    g_option_context_add_main_entries(context, common, NULL);
    if (!g_option_context_parse_strv(context, &cli->words, error))
        return FALSE;
    if (help)
        terminal_exit_with_help(context, program);
    if (!cli->operands)
        cli->operands = g_new0(char *, 1);
    terminal_set_verbosity(cli->quiet, cli->verbose);
    return check_operands(cli, error);
}

static void protect_files(const Config *config)
{
    g_autofree char *store = outfile_resolve(config->store.path);
    outfile_protect(store, "the store itself");
    for (const char **suffix = (const char *[]){"-wal", "-shm", ".lock", NULL}; *suffix; suffix++) {
        g_autofree char *part = g_strconcat(store, *suffix, NULL);
        outfile_protect(part, "a part of the store");
    }
    outfile_protect(config->path, "the config");
    outfile_protect(config->smtp.account.password_file, "a password file");
    EACH (const SourceConfig, source, config->sources) {
        outfile_protect(source->account.url, "a source");
        outfile_protect(source->account.password_file, "a password file");
    }
}

char *cli_config_path(const Cli *cli)
{
    return cli->config_path
               ? g_strdup(cli->config_path)
               : g_build_filename(g_get_user_config_dir(), "botdigest", "botdigest.conf", NULL);
}

gboolean cli_configure(Cli *cli, gboolean required, GError **error)
{
    g_autofree char *path = cli_config_path(cli);
    gboolean wanted = required || cli->config_path || g_file_test(path, G_FILE_TEST_EXISTS);
    Config *config = cli->config = wanted ? config_load(path, error) : config_new();
    if (!config)
        return FALSE;
    if (cli->db_path)
        text_replace(&config->store.path, g_strdup(cli->db_path));
    protect_files(config);
    cli->context = (Context){config, NULL, templates_open(config->digest.templates),
                             g_get_real_time() / G_USEC_PER_SEC};
    if (cli->now_text && !moment_parse(cli->now_text, config->digest.timezone, cli->context.now,
                                       &cli->context.now, error)) {
        g_prefix_error(error, "--now: ");
        return FALSE;
    }
    return private_files_check(config, config->site.path, error);
}

gboolean cli_open_store_as_it_is(Cli *cli, StoreMode mode, GError **error)
{
    const char *path = cli->config->store.path;
    if (mode != STORE_READ && !owner_become(path, error))
        return FALSE;
    Store *store = cli->context.store = store_open(path, mode, error);
    if (store && !store_exists(store))
        g_warning("there is no store at %s yet; \"botdigest fetch\" or \"import\" makes it", path);
    if (store && !cli->config->path)
        rediagnose_adopt_project(store, &cli->config->project);
    return store != NULL;
}

static gboolean prepare_for_adding(const Context *context, GError **error)
{
    return rediagnose_if_rules_changed(context, FOR_ADDING, error) &&
           alerting_adopt(context, error);
}

gboolean cli_open_store(Cli *cli, StoreMode mode, GError **error)
{
    return cli_open_store_as_it_is(cli, mode, error) &&
           (mode == STORE_READ ? rediagnose_if_rules_changed(&cli->context, FOR_READING, error)
                               : prepare_for_adding(&cli->context, error));
}

gboolean cli_lock_store(Cli *cli, GError **error)
{
    return cli_open_store_as_it_is(cli, STORE_WRITE, error) &&
           store_lock(cli->context.store, error) && prepare_for_adding(&cli->context, error);
}

gboolean cli_judge(const Cli *cli, gboolean has_worked, GError **error)
{
    return give_waiting_comments(&cli->context, has_worked ? error : NULL) && has_worked;
}

gboolean cli_output(char *text, const char *path, GError **error)
{
    g_autofree char *owned = text;
    return owned && outfile_write(path ? path : "-", owned, error);
}
