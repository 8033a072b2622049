#include "base/pattern.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "export/long_failure.h"
#include "store/commits.h"
#include "view/at_commit.h"
#include "view/json.h"
#include "view/load.h"
#include "view/load_pull.h"
#include "view/pull_model.h"

#include <stdlib.h>

#define SHAS_NAMED 3

static const char *const formats[] = {"text", "json", NULL};

/* Returns whether the target can choose reports. Sets *repository if it names one. */
static gboolean read_target(char *target, ReportQuery *query, char **repository)
{
    static Pattern pull = PATTERN(
        "^(?|#?()|([\\w.-]+/[\\w.-]+)#|https?://\\S*?([^/\\s]+/[^/\\s]+)/pull/)(\\d{1,9})(?:[/#?]\\S*)?$");
    static Pattern failure = PATTERN("^f[0-9a-f]+$");
    g_autofree char *number = pattern_capture(&pull, target, 2);
    g_autofree char *build = report_parse_url(target, NULL, NULL);
    *repository = pattern_capture(&pull, target, 1);
    query->pr = number ? (int)strtol(number, NULL, 10) : 0;
    query->url = build ? target : NULL;
    query->id = pattern_test(&failure, target) ? target : NULL;
    return query->pr || query->url || query->id;
}

static View view_of(const Cli *cli, const Loaded *loaded, const Digest *digest)
{
    return (View){.digest = digest,
                  .config = cli->config,
                  .zone = cli->config->digest.timezone,
                  .set_aside = loaded->evidence->set_aside};
}

/* `template` is NULL for JSON. */
static gboolean print(const Cli *cli, const char *template, const cJSON *model, GError **error)
{
    return cli_output(template ? templates_render(cli->context.templates, template, model, error)
                               : json_print(model, TRUE),
                      NULL, error);
}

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
    if (!commit)
        return FALSE;
    LoadRequest request = at_commit_request(commit);
    g_autoptr(Loaded) loaded = load_reports(&cli->context, &request, error);
    if (!loaded)
        return FALSE;
    g_autoptr(Digest) digest = at_commit_digest(loaded->analysis, commit);
    View view = view_of(cli, loaded, digest);
    g_autoptr(cJSON) model = as_json ? json_digest(&view) : at_commit_model(&view, commit);
    if (as_json)
        json_put_text(model, "commit", commit->sha);
    return print(cli, as_json ? NULL : "show-commit.txt", model, error);
}

/* A PR that was reverted is worth showing even if no build was reported on it. */
static void add_if_reverted(const Cli *cli, const Loaded *loaded, int number, Digest *digest)
{
    const Pull *pull = load_pull(&cli->context, loaded->evidence, NULL, number);
    if (!pull->outcome.reverts->len)
        return;
    DigestPull entry = {pull, g_ptr_array_new()};
    g_ptr_array_add(digest->pulls, g_memdup2(&entry, sizeof entry));
    digest->prs++;
}

static gboolean run(Cli *cli, GError **error)
{
    static Pattern sha = PATTERN("^[0-9a-fA-F]{7,40}\\z");
    g_autofree char *format_name = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default) or json", "FORMAT"), {0}};
    int as_json = FALSE;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) ||
        !options_choice("format", format_name, formats, &as_json, error))
        return FALSE;
    char *target = cli->operands[0];
    LoadRequest request = {.query.window = WINDOW_ALL};
    g_autofree char *repository = NULL;
    gboolean may_have_reports = read_target(target, &request.query, &repository);
    gboolean may_be_commit = pattern_test(&sha, target);
    if (!may_have_reports && !may_be_commit)
        return error_set(error, ERROR_USAGE,
                         "\"%s\" is not a PR's number, a PR's or build's URL, a failure's id, "
                         "or 7 to 40 digits of a commit's SHA",
                         target);
    if (!cli_configure(cli, FALSE, error) || !cli_open_store(cli, STORE_READ, error))
        return FALSE;
    if (!may_have_reports)
        return show_commit(cli, target, as_json, error);
    if (repository && g_ascii_strcasecmp(repository, cli->config->project.repository) != 0)
        request.query.repository = repository;
    if (request.query.id && long_failure_applies(&cli->context, target))
        return long_failure_show(&cli->context, target, as_json, error);
    g_autoptr(Loaded) loaded = load_reports(&cli->context, &request, error);
    if (!loaded)
        return FALSE;
    g_autoptr(Digest) digest = digest_filter(loaded->analysis, SPAN_WINDOW, NULL);
    if (!digest->reports && request.query.pr && !request.query.repository)
        add_if_reverted(cli, loaded, request.query.pr, digest);
    if (!digest->pulls->len)
        return may_be_commit
                   ? show_commit(cli, target, as_json, error)
                   : error_set(error, ERROR_NO_INPUT, "the store has no report of %s", target);
    View view = view_of(cli, loaded, digest);
    g_autoptr(cJSON) model = as_json ? json_digest(&view) : pull_model_of_all(&view);
    return print(cli, as_json ? NULL : "show.txt", model, error);
}

const Command show_command = {
    "show",
    "PR|URL|ID|SHA",
    1,
    1,
    "Print all that is known of a PR, build, failure or commit.",
    "  botdigest show 300412\n"
    "  botdigest show 'https://lab.llvm.org/buildbot/#/builders/56/builds/5100'\n"
    "  botdigest show 4be1c07a92    # what was broken there, and what to cherry-pick\n"
    "  botdigest show f3a9c01d27e54 --format json",
    run,
};
