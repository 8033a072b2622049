#include "base/outfile.h"
#include "base/pattern.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "cli/target.h"
#include "incidents/update.h"
#include "store/commits.h"
#include "store/incidents.h"
#include "store/queries.h"
#include "view/at_commit.h"
#include "view/phrase.h"
#include "view/show.h"

#define SHAS_NAMED 3

static const char *const formats[] = {"text", "json", NULL};

static Commit *find_commit(Store *store, const char *digits, GError **error)
{
    g_autofree char *start = g_ascii_strdown(digits, -1);
    g_autoptr(GPtrArray) shas = commits_starting_with(store, start);
    Commit *commit = shas->len == 1 ? commits_get(store, shas->pdata[0]) : NULL;
    if (commit || !store_check(store, error))
        return commit;
    g_autofree char *names = phrase_some(shas, SHAS_NAMED);
    if (shas->len)
        error_set(error, ERROR_USAGE, "%s is ambiguous; give more digits of one of %s", digits,
                  names);
    else
        error_set(error, ERROR_NO_INPUT,
                  "the store has no report of %s, and no commit mail for such a SHA", digits);
    return NULL;
}

static gboolean show_commit(const Cli *cli, const char *digits, gboolean as_json, GError **error)
{
    g_autoptr(Commit) commit = find_commit(cli->context.store, digits, error);
    return commit &&
           cli_output(at_commit_describe(&cli->context, commit, as_json, error), NULL, error);
}

static Pattern sha_pattern = PATTERN("^[0-9a-fA-F]{7,40}\\z");

/* A PR that was merged or reverted is worth showing even if no build was reported on it. */
static gboolean is_known(Store *store, const char *name)
{
    g_autoptr(Selection) selection = selection_new(store, &WINDOW_ALL, 0);
    g_autoptr(Commit) merge = commits_merge_of(store, name);
    return merge || selection_pull(selection, name)->outcome.reverts->len > 0;
}

static gboolean show(const Cli *cli, const char *target, gboolean as_json, GError **error)
{
    Store *store = cli->context.store;
    g_autofree char *pull = target_pull(cli->config, target);
    g_autofree char *id = target_id(target);
    g_autofree char *incident = id && *id == 'i' ? incidents_find(store, id) : NULL;
    g_autoptr(GArray) serials = pull && *pull ? queries_of_pull(store, pull)
                                : incident    ? queries_of_incident(store, incident)
                                : id          ? queries_of_cause(store, id)
                                              : queries_of_build(store, target);
    if (!serials->len && !(pull && is_known(store, pull)))
        return pattern_test(&sha_pattern, target)
                   ? show_commit(cli, target, as_json, error)
                   : store_check(store, error) &&
                         error_set(error, ERROR_NO_INPUT, "the store has no report of %s", target);
    g_autoptr(Outfile) file = outfile_open("-", error);
    return file &&
           show_print(&cli->context, &(ShowRequest){serials, pull, incident, as_json, cli->verbose},
                      outfile_stream(file), error) &&
           outfile_commit(file, FALSE, error);
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default) or json", "FORMAT"), {0}};
    int as_json = FALSE;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) ||
        !options_choice("format", format_name, formats, &as_json, error))
        return FALSE;
    const char *target = cli->operands[0];
    g_autofree char *build = report_parse_url(target, NULL, NULL);
    if (!cli_configure(cli, FALSE, error))
        return FALSE;
    g_autofree char *pull = target_pull(cli->config, target), *id = target_id(target);
    if (!build && !pull && !id && !pattern_test(&sha_pattern, target))
        return error_set(error, ERROR_USAGE,
                         "\"%s\" is not a PR's number, a PR's or build's URL, an incident's or "
                         "failure's id, or 7 to 40 digits of a commit's SHA",
                         target);
    if (!cli_open_store(cli, STORE_READ, error) || !incidents_begin_reading(&cli->context, error))
        return FALSE;
    gboolean shown = show(cli, target, as_json, error);
    return store_commit(cli->context.store, shown ? error : NULL) && shown;
}

const Command show_command = {
    "show",
    "PR|URL|ID|SHA",
    1,
    1,
    "Print all that is known of a PR, build, incident, failure or commit.",
    "  botdigest show 300412\n"
    "  botdigest show 'https://lab.llvm.org/buildbot/#/builders/56/builds/5100'\n"
    "  botdigest show 4be1c07a92    # what was broken there, and what to cherry-pick\n"
    "  botdigest show i3f9c0a1b2d4e --format json",
    run,
};
