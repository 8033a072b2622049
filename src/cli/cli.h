/* One invocation: its command line, config and store. */
#pragma once

#include "base/error.h"
#include "store/context.h"
#include "store/open.h"

typedef struct Cli Cli;

/* main.c holds the table of these. */
typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    int least_operands;
    int most_operands;
    const char *summary;
    const char *examples;
    gboolean (*run)(Cli *cli, GError **error); /* calls cli_parse first */
} Command;

extern const Command backup_command, cgi_command, check_command, digest_command, explain_command,
    export_command, fetch_command, good_command, import_command, init_command, note_command,
    refresh_command, run_command, send_command, show_command, status_command, subscribe_command,
    subscribers_command, unsubscribe_command;

struct Cli {
    const Command *command;
    char **words;    /* the command's name and what follows it */
    char **operands; /* never NULL after cli_parse */

    char *config_path;
    char *db_path;
    char *now_text;
    gboolean quiet;
    gboolean verbose;

    Config *config;
    Context context; /* filled by cli_configure, and its store by cli_open_store */
};

void cli_clear(Cli *cli);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cli, cli_clear)

/* Adds the options that may stand before or after the command. */
void cli_add_global_options(Cli *cli, GOptionContext *context);

/* Parses the command's words, with the option tables in `tables`, which is NULL-terminated or
 * NULL. --help prints and exits. */
gboolean cli_parse(Cli *cli, const GOptionEntry *const *tables, GError **error);

#define OPTION_TABLES(...) ((const GOptionEntry *const[]){__VA_ARGS__, NULL})

/* The config that -c names, or else the default one. */
char *cli_config_path(const Cli *cli);

/* Reads the config and sets the clock. Unless `required` or named with -c, a missing config means
 * the defaults. */
gboolean cli_configure(Cli *cli, gboolean required, GError **error);

/* Opens the configured store, for a command that has no use for causes. Unless it is only read,
 * root becomes its owner. */
gboolean cli_open_store_as_it_is(Cli *cli, StoreMode mode, GError **error);

/* Opens it, and brings its causes up to date with the rules. */
gboolean cli_open_store(Cli *cli, StoreMode mode, GError **error);

/* The same for writing, under the lock that keeps runs apart. */
gboolean cli_lock_store(Cli *cli, GError **error);

/* Judges what a command has stored, whether or not all of its work has succeeded. */
gboolean cli_judge(const Cli *cli, gboolean has_worked, GError **error);

/* Prints a result, or writes it to `path` unless that is NULL. Takes `text`; NULL means that making
 * it failed and *error is set. */
gboolean cli_output(char *text, const char *path, GError **error);
