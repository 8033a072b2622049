#include "base/pattern.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "view/json.h"
#include "view/load.h"
#include "view/pull_model.h"

#include <stdlib.h>

static const char *const formats[] = {"text", "json", NULL};

/* Sets *repository if the target names one. */
static gboolean read_target(char *target, ReportQuery *query, char **repository, GError **error)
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
    return query->pr || query->url || query->id ||
           error_set(error, ERROR_USAGE,
                     "\"%s\" is not a PR's number, a PR's or build's URL, or a failure's id",
                     target);
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default) or json", "FORMAT"), {0}};
    int as_json = FALSE;
    LoadRequest request = {.query.window = WINDOW_ALL};
    g_autofree char *repository = NULL;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) ||
        !options_choice("format", format_name, formats, &as_json, error) ||
        !read_target(cli->operands[0], &request.query, &repository, error) ||
        !cli_configure(cli, FALSE, error) || !cli_open_store(cli, STORE_READ, error))
        return FALSE;
    if (repository && g_ascii_strcasecmp(repository, cli->config->project.repository) != 0)
        request.query.repository = repository;
    g_autoptr(Loaded) loaded = load_reports(&cli->context, &request, error);
    if (!loaded)
        return FALSE;
    g_autoptr(Digest) digest = digest_filter(loaded->analysis, SPAN_WINDOW, NULL);
    if (!digest->reports)
        return error_set(error, ERROR_NO_INPUT, "the store has no report of %s", cli->operands[0]);
    View view = {.digest = digest,
                 .config = cli->config,
                 .zone = cli->config->digest.timezone,
                 .set_aside = loaded->evidence->set_aside};
    g_autoptr(cJSON) model = as_json ? json_digest(&view) : pull_model_of_all(&view);
    return cli_output(as_json ? json_print(model, TRUE)
                              : templates_render(cli->context.templates, "show.txt", model, error),
                      NULL, error);
}

const Command show_command = {
    "show",
    "PR|URL|ID",
    1,
    1,
    "Print the whole history of a PR, a build or a failure.",
    "  botdigest show 300412\n"
    "  botdigest show 'https://lab.llvm.org/buildbot/#/builders/56/builds/5100'\n"
    "  botdigest show f3a9c01d27e54 --format json",
    run,
};
