#include "base/url.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "job/ingest.h"
#include "store/reports.h"
#include "view/digest_model.h"
#include "view/load.h"

enum { AS_TEXT, AS_HTML, AS_MARKDOWN, AS_JSON };
static const char *const formats[] = {"text", "html", "markdown", "json", NULL};
static const char *const template_names[] = {"digest.txt", "digest.html", "digest.md"};

/* Reads the named files into a temporary store. One that is unreadable sets *skipped, and fails
 * the whole only if nothing else could be read. */
static gboolean read_files(Cli *cli, GError **skipped, GError **error)
{
    cli->context.store = store_open(NULL, STORE_WRITE, error);
    if (!cli->context.store)
        return FALSE;
    cli->config->store.retention = 0;
    gboolean any_read = FALSE;
    for (char **path = cli->operands; *path; path++) {
        GError *fault = NULL;
        if (url_scheme(*path))
            error_set(&fault, ERROR_USAGE,
                      "digest reads files only; use \"botdigest import\" for %s", *path);
        else
            any_read = ingest_named(&cli->context, *path, 0, &fault) || any_read;
        error_keep_first(skipped, fault);
    }
    return any_read || reports_next(cli->context.store, 0) ||
           error_propagate(error, g_steal_pointer(skipped));
}

static char *render(const Cli *cli, const Window *window, const Filter *filter, int format, int by,
                    GError **error)
{
    g_autoptr(Analysis) analysis =
        load_analysis(&cli->context, &(EvidenceQuery){.window = *window}, error);
    if (!analysis)
        return NULL;
    const Evidence *evidence = analysis->evidence;
    GTimeZone *zone = cli->config->digest.timezone;
    g_autoptr(Digest) digest = digest_filter(analysis, filter);
    if (format == AS_JSON) {
        g_autoptr(cJSON) data = json_digest(digest, evidence->set_aside);
        return json_print(data, TRUE);
    }
    View view = {.digest = digest,
                 .config = cli->config,
                 .zone = zone,
                 .by = by,
                 .set_aside = evidence->set_aside};
    g_autoptr(cJSON) model = view_model(&view);
    view_set_detail(model, &view, &DETAIL_ALL);
    return templates_render(cli->context.templates, template_names[format], model, error);
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL, *by_name = NULL, *output = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default), html, markdown or json",
                    "FORMAT"),
        OPTION_TEXT("by", 0, &by_name, "Group by pr or by builder", "WHAT"),
        OPTION_TEXT("output", 'o', &output, "Write to this file", "FILE"),
        {0},
    };
    g_auto(WindowOptions) when;
    g_auto(FilterOptions) which;
    options_window_init(&when);
    options_filter_init(&which);
    if (!cli_parse(cli, OPTION_TABLES(entries, when.entries, which.entries), error) ||
        !cli_configure(cli, FALSE, error))
        return FALSE;

    int format = AS_TEXT, by = cli->config->digest.by;
    gboolean of_files = *cli->operands != NULL;
    Window window;
    g_autoptr(Filter) filter = options_filter(&which, error);
    g_autoptr(GError) skipped = NULL;
    return filter && options_choice("format", format_name, formats, &format, error) &&
           options_choice("grouping", by_name, config_order_names, &by, error) &&
           options_window(&when, cli, of_files, &window, error) &&
           (of_files ? read_files(cli, &skipped, error) : cli_open_store(cli, STORE_READ, error)) &&
           cli_output(render(cli, &window, filter, format, by, error), output, error) &&
           error_propagate(error, g_steal_pointer(&skipped));
}

const Command digest_command = {
    "digest",
    "[PATH...]",
    0,
    G_MAXINT,
    "Print a digest of the store, or of the named files.\n"
    "The default window is the last 24 hours of the store, or all of the files.",
    "  botdigest digest --date yesterday --author ada\n"
    "  botdigest digest --format html -o digest.html list.mbox\n"
    "  botdigest digest --since 7d --by builder --builder 'lldb-*'",
    run,
};
