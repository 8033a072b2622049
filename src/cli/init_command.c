#include "cli/cli.h"
#include "cli/options.h"
#include "config/sample.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define CONFIG_MODE 0640 /* it may come to hold a password */

static gboolean run(Cli *cli, GError **error)
{
    gboolean force = FALSE;
    const GOptionEntry entries[] = {OPTION_FLAG("force", &force, "Replace an existing config"),
                                    {0}};
    if (!cli_parse(cli, OPTION_TABLES(entries), error))
        return FALSE;
    g_autofree char *path = cli->config_path ? g_strdup(cli->config_path) : config_default_path();
    if (strcmp(path, "-") == 0)
        return cli_output(sample_config(), NULL, error);
    if (!force && g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_CONFIG,
                         "%s exists already; edit it, or replace it with --force", path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_set(error, ERROR_IO, "cannot make the folder %s: %s", folder,
                         g_strerror(errno));
    g_autofree char *text = sample_config();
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
    run,
};
