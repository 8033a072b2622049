#include "build-config.h"

#include "base/cleanup.h"
#include "base/outfile.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/terminal.h"

#include <curl/curl.h>
#include <errno.h>
#include <gmime/gmime.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sysexits.h>

static const Command *const commands[] = {
    &digest_command, &explain_command,   &show_command,        &good_command,
    &note_command,   &init_command,      &check_command,       &status_command,
    &fetch_command,  &import_command,    &refresh_command,     &send_command,
    &run_command,    &subscribe_command, &unsubscribe_command, &subscribers_command,
    &export_command, &backup_command,    &cgi_command,
};

static char *overview(void)
{
    GString *text = g_string_new(
        "Turns LLVM's Buildbot failure reports into alerts and a daily digest.\n\nCommands:");
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "\n  %-12s %.*s", commands[i]->name,
                               (int)strcspn(commands[i]->summary, "\n"), commands[i]->summary);
    return g_string_free(text, FALSE);
}

static const Command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    int index = text_choice(name, names);
    const char *closest = index < 0 ? text_closest(name, names) : NULL;
    if (index < 0)
        error_set(error, ERROR_USAGE, "unknown command \"%s\"%s%s%s", name,
                  closest ? "; did you mean \"" : "", closest ? closest : "", closest ? "\"?" : "");
    return index < 0 ? NULL : commands[index];
}

/* "help digest" means "digest --help". */
static void rewrite_help(char **words)
{
    text_replace(&words[0], g_strdup(words[1]));
    text_replace(&words[1], g_strdup("--help"));
}

static gboolean run(Cli *cli, char **argv, GError **error)
{
    gboolean help = FALSE, version = FALSE;
    const GOptionEntry entries[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help, or after a command its own",
         NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Show the version", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("COMMAND ...");
    g_autofree char *summary = overview();
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context,
                                     "Examples:\n"
                                     "  botdigest digest saved-mail.mbox\n"
                                     "  botdigest init && botdigest check && botdigest run\n"
                                     "  botdigest digest --help");
    cli_add_global_options(cli, context);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_set_strict_posix(context, TRUE);
    g_auto(GStrv) words = g_strdupv(argv);
    if (!g_option_context_parse_strv(context, &words, error))
        return FALSE;
    if (version)
        return cli_output(g_strdup(PACKAGE_STRING "\n"), NULL, error);
    gboolean asks_for_help = words[1] && g_str_equal(words[1], "help");
    if (help || (asks_for_help && !words[2]))
        terminal_exit_with_help(context, "botdigest");
    if (!words[1])
        return error_set(error, ERROR_USAGE, "no command given");
    cli->words = g_strdupv(words + 1);
    if (asks_for_help)
        rewrite_help(cli->words);
    cli->command = find_command(cli->words[0], error);
    return cli->command && cli->command->run(cli, error);
}

/* A reader such as `head` closes the pipe when it has seen enough. */
static gboolean is_closed_pipe(const GError *error)
{
    struct pollfd output = {.fd = fileno(stdout)};
    return g_error_matches(error, BOTDIGEST_ERROR, ERROR_IO) && ferror(stdout) &&
           poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP));
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN); /* a closed connection is an error to handle */
    signal(SIGXFSZ, SIG_IGN); /* and so is a limit on file sizes */
    outfile_clean_up_on_signals();
    g_set_prgname("botdigest");
    terminal_init();
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free}); /* so that building a model cannot fail */
    g_mime_init();
    curl_global_init(CURL_GLOBAL_DEFAULT);

    g_auto(Cli) cli = {0};
    g_autoptr(GError) error = NULL;
    if (run(&cli, argv, &error) && (fflush(stdout) != 0 || ferror(stdout)))
        error_set(&error, ERROR_IO, "cannot write standard output: %s", g_strerror(errno));
    if (error && !is_closed_pipe(error))
        terminal_say(error->message);
    if (error && error_exit_code(error) == EX_USAGE)
        fprintf(stderr, "Try \"botdigest %s%s--help\".\n", cli.command ? cli.command->name : "",
                cli.command ? " " : "");
    return error_exit_code(error);
}
