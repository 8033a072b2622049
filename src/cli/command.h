/* The commands. Each has a file of its own; main.c holds their table. */
#pragma once

#include "cli/cli.h"

struct Command {
    const char *name;
    const char *operands; /* for the usage line */
    int least_operands;
    int most_operands;
    const char *summary;
    const char *examples;
    gboolean (*run)(Cli *cli, GError **error); /* calls cli_parse first */
};

extern const Command backup_command, cgi_command, check_command, digest_command, explain_command,
    export_command, fetch_command, import_command, init_command, refresh_command, run_command,
    send_command, show_command, status_command, subscribe_command, subscribers_command,
    unsubscribe_command;
