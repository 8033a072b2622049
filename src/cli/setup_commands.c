/* The commands that set up an installation: init and check. */
#include "base/list.h"
#include "base/outfile.h"
#include "base/text.h"
#include "buildbot/buildbot_check.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "cli/owner.h"
#include "config/setting.h"
#include "deliver/dispatch.h"
#include "source/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CONFIG_MODE 0640 /* it may come to hold a password */

static gboolean run_init(Cli *cli, GError **error)
{
    gboolean force = FALSE;
    const GOptionEntry entries[] = {OPTION_FLAG("force", &force, "Replace an existing config"),
                                    {0}};
    if (!cli_parse(cli, OPTION_TABLES(entries), error))
        return FALSE;
    g_autofree char *path = cli_config_path(cli);
    if (strcmp(path, "-") == 0)
        return cli_output(setting_sample_config(), NULL, error);
    if (!force && g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_CONFIG,
                         "%s exists already; edit it, or replace it with --force", path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_set(error, ERROR_IO, "cannot make the folder %s: %s", folder,
                         g_strerror(errno));
    g_autofree char *text = setting_sample_config();
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, CONFIG_MODE,
                                  error))
        return FALSE;
    printf("Wrote %s. Edit it, then run \"botdigest check\".\n", path);
    return TRUE;
}

const Command init_command = {
    "init",
    "",
    0,
    0,
    "Write a commented config.",
    "  botdigest init\n"
    "  botdigest -c /etc/botdigest/botdigest.conf init\n"
    "  botdigest -c - init | less",
    run_init,
};

typedef struct {
    GError *first;
    GError *fault; /* of the check under way */
} Checks;

/* Prints the result of the current check. Takes `found`, which may be NULL after a fault. */
static void print_result(Checks *checks, const char *what, char *found)
{
    g_autofree char *owned = found;
    g_autofree char *line = text_one_line(checks->fault ? checks->fault->message : owned);
    printf("%-6s %s: %s\n", checks->fault ? "FAILED" : "ok", what, line);
    fflush(stdout);
    g_prefix_error(&checks->fault, "%s: ", what);
    if (!checks->first)
        checks->first = g_steal_pointer(&checks->fault);
    g_clear_error(&checks->fault);
}

/* Whether `path` can be written, or else made in the nearest folder that exists. */
static char *check_writable(const char *path, GError **error)
{
    g_autofree char *nearest = outfile_nearest(path);
    if (access(nearest, W_OK) == 0)
        return g_strdup_printf("%s can be written", path);
    error_set(error, ERROR_IO, "this user cannot write %s; change its owner or the path", nearest);
    return NULL;
}

static char *check_store(const char *path, GError **error)
{
    g_autoptr(Store) store = store_open(path, STORE_DRY_RUN, error);
    return store && store_verify(store, error) ? check_writable(path, error) : NULL;
}

static char *check_sending(const Config *config, GError **error)
{
    if (!config_can_send(config) && !config->digest.to)
        return g_strdup("not configured, so no mail goes out");
    if (!config_check_sender(config, FALSE, error) || !dispatch_check(config, error))
        return NULL;
    return g_strdup_printf("%s is ready, for %s",
                           config->smtp.sendmail ? "sendmail" : config->smtp.account.url,
                           config->digest.to ? "the list and subscribers" : "subscribers only");
}

static gboolean run_check(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, error) || !cli_configure(cli, TRUE, error) ||
        !owner_become(cli->config->store.path, error))
        return FALSE;
    const Config *config = cli->config;
    Checks checks = {0};
    print_result(&checks, "config", g_strdup(config->path));
    templates_check(cli->context.templates, &checks.fault);
    print_result(&checks, "templates",
                 g_strdup(config->digest.templates ? config->digest.templates : "built-in"));
    print_result(&checks, "store", check_store(config->store.path, &checks.fault));
    if (config->sources->len == 0)
        print_result(&checks, "sources",
                     g_strdup("none has a url, so only \"import\" brings mail"));
    EACH (const SourceConfig, source, config->sources) {
        g_autofree char *what = g_strconcat("source ", source->name, NULL);
        print_result(&checks, what, source_check(source, &checks.fault));
    }
    print_result(&checks, "sending", check_sending(config, &checks.fault));
    if (config->buildbot.url)
        print_result(&checks, "buildbot", buildbot_check(config, &checks.fault));
    if (config->site.path)
        print_result(&checks, "site", check_writable(config->site.path, &checks.fault));
    return error_propagate(error, checks.first);
}

const Command check_command = {
    "check",
    "",
    0,
    0,
    "Try the config, templates and connections, changing nothing.",
    "  botdigest check",
    run_check,
};
