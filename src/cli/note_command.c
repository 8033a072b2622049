#include "base/list.h"
#include "base/pattern.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "cli/target.h"
#include "notes/give.h"

static gboolean read_name(char *name, GError **error)
{
    static Pattern plain = PATTERN("^@?[^@:/<>\\x00-\\x1f\\x7f]{1,60}\\z");
    return !name || (g_utf8_validate(name, -1, NULL) && pattern_test(&plain, g_strstrip(name))) ||
           error_set(error, ERROR_USAGE,
                     "--by takes a login or a name; it is published, so it cannot be an address");
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *name = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("by", 0, &name, "Who says so (default: the operator)", "NAME"), {0}};
    if (!cli_parse(cli, OPTION_TABLES(entries), error) || !read_name(name, error) ||
        !cli_configure(cli, FALSE, error))
        return FALSE;
    const char *target = cli->operands[0];
    g_autofree char *pull = target_pull(cli->config, target), *id = target_id(target);
    g_autofree char *words = g_strjoinv(" ", cli->operands + 1);
    NoteRequest request = {.time = cli->context.now,
                           .incident = id,
                           .pull = pull,
                           .name = name ? name + (*name == '@') : NULL};
    if (!(pull && *pull) && !(id && *id == 'i'))
        return error_set(error, ERROR_USAGE, "\"%s\" is not an incident's id or a PR's number",
                         target);
    if (!note_parse(words, &request.statement))
        return error_set(error, ERROR_USAGE,
                         "\"%s\" is no note; write claim, not-mine, caused-by N, flake, "
                         "fixed-by N, issue N or undo",
                         words);
    /* A mistyped path must not create a store. */
    if (!g_file_test(cli->config->store.path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_NO_INPUT, "there is no store at %s", cli->config->store.path);
    g_autoptr(GPtrArray) noted =
        cli_open_store(cli, STORE_WRITE, error) ? give_note(&cli->context, &request, error) : NULL;
    if (!noted || cli->quiet)
        return noted != NULL;
    g_autofree char *ids = list_join(noted, ", ");
    const char *done = request.statement.action == NOTE_UNDO ? "Took back the note" : "Noted";
    const char *doubt = give_is_disputed(&cli->context, noted, &request.statement)
                            ? " The builds speak against it, so it is shown as disputed."
                            : "";
    return cli_output(g_strdup_printf("%s on %s.%s\n", done, ids, doubt), NULL, error);
}

const Command note_command = {
    "note",
    "ID|PR ACTION [N]",
    2,
    4,
    "Say what you know of an incident, or of a PR's open breakages.\n"
    "ACTION is claim, not-mine, caused-by N, flake, fixed-by N, issue N or undo.",
    "  botdigest note 300412 claim --by ada\n"
    "  botdigest note i3f9c0a1b2d4e fixed-by 300420\n"
    "  botdigest note 300412 undo --by ada",
    run,
};
