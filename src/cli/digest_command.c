#include "base/outfile.h"
#include "base/url.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "incidents/update.h"
#include "job/ingest.h"
#include "store/reports.h"
#include "store/save.h"
#include "view/caveats.h"
#include "view/digest_model.h"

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
    save_choose_repository(cli->context.store, cli->config->project.repository);
    gboolean any_read = FALSE;
    for (char **path = cli->operands; *path; path++) {
        outfile_protect(g_str_equal(*path, "-") ? "/dev/stdin" : *path, "an input");
        GError *fault = NULL;
        if (url_scheme(*path))
            error_set(&fault, ERROR_USAGE,
                      "digest reads files only; use \"botdigest import\" for %s", *path);
        else
            any_read = ingest_named(&cli->context, *path, 0, &fault) || any_read;
        error_keep_first(skipped, fault);
    }
    if (!cli_judge(cli, TRUE, error))
        return FALSE;
    return any_read || reports_next(cli->context.store, 0) ||
           error_propagate(error, g_steal_pointer(skipped));
}

static char *render(const Cli *cli, DigestRequest request, int format, GError **error)
{
    if (!incidents_update(&cli->context, error))
        return NULL;
    /* Named files are all that was asked about, and lack nothing. */
    g_autoptr(GPtrArray) caveats =
        *cli->operands ? g_ptr_array_new() : caveats_load(&cli->context, &request.window);
    request.caveats = caveats;
    request.as_json = format == AS_JSON;
    g_autoptr(cJSON) model = view_load(&cli->context, &request, error);
    if (!model)
        return NULL;
    return request.as_json
               ? json_print(model, TRUE)
               : templates_render(cli->context.templates, template_names[format], model, error);
}

static gboolean check_open(const DigestRequest *request, const WindowWords *words, GError **error)
{
    return !request->only_open || !(words->since || words->date || words->all) ||
           error_set(
               error, ERROR_USAGE,
               "--open shows what is open whenever it began; leave out --since, --date and --all");
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL, *by_name = NULL, *output = NULL;
    DigestRequest request = {0};
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default), html, markdown or json",
                    "FORMAT"),
        OPTION_TEXT("by", 0, &by_name, "Group by pr or by builder", "WHAT"),
        OPTION_FLAG("full", &request.full, "Give every entry in full"),
        OPTION_FLAG("open", &request.only_open,
                    "The breakages that are open now, whenever they began"),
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

    gboolean of_files = *cli->operands != NULL;
    g_autoptr(Filter) filter = options_filter(&which, error);
    g_autoptr(GError) skipped = NULL;
    request.filter = filter;
    int format = AS_TEXT, by = cli->config->digest.by;
    if (!filter || !options_choice("format", format_name, formats, &format, error) ||
        !options_choice("grouping", by_name, config_order_names, &by, error) ||
        !check_open(&request, &when.words, error) ||
        !options_window(&when, cli, of_files, &request.window, error) ||
        !(of_files ? read_files(cli, &skipped, error) : cli_open_store(cli, STORE_READ, error)))
        return FALSE;
    request.by = by;
    options_warn_unmatched(cli, filter);
    return cli_output(render(cli, request, format, error), output, error) &&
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
    "  botdigest digest --open --full\n"
    "  botdigest digest --format html -o digest.html list.mbox\n"
    "  botdigest digest --since 7d --by builder --builder 'lldb-*'",
    run,
};
