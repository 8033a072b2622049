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
#include "view/json.h"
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

typedef struct {
    Window window;
    const Filter *filter;
    int format;
    int by;
    gboolean full;
    gboolean only_open;
} DigestOptions;

static char *render(const Cli *cli, const DigestOptions *options, GError **error)
{
    /* JSON lists only what has a report in the window. */
    LoadRequest request = {.window = options->window,
                           .with_open = options->only_open || options->format != AS_JSON};
    if (options->only_open)
        request.window.since = options->window.until;
    g_autoptr(Selection) loaded = incidents_update(&cli->context, error)
                                      ? load_reports(&cli->context, &request, error)
                                      : NULL;
    if (!loaded)
        return NULL;
    const Filter *filter = options->filter;
    g_autoptr(Digest) digest =
        digest_filter(loaded, options->only_open ? SPAN_OPEN : SPAN_WINDOW, filter);
    g_autoptr(Digest) earlier =
        options->only_open ? NULL : digest_filter(loaded, SPAN_EARLIER, filter);
    g_autoptr(Outline) outline = outline_new(digest, earlier, NULL);
    /* Named files are all that was asked about, and lack nothing. */
    g_autoptr(GPtrArray) caveats =
        *cli->operands ? g_ptr_array_new() : caveats_load(&cli->context, &options->window);
    View view = {.digest = digest,
                 .outline = outline,
                 .config = cli->config,
                 .zone = cli->config->digest.timezone,
                 .by = options->by,
                 .brief = !options->full && cli->config->digest.detail == DETAIL_BRIEF,
                 .set_aside = loaded->set_aside,
                 .filtered = !filter_is_empty(filter),
                 .filter = filter,
                 .only_open = options->only_open,
                 .caveats = caveats};
    g_autoptr(cJSON) model = options->format == AS_JSON ? json_digest(&view) : view_model(&view);
    if (options->format == AS_JSON)
        return json_print(model, TRUE);
    view_fill(model, &view, &ROOM_FOR_ALL);
    return templates_render(cli->context.templates, template_names[options->format], model, error);
}

static gboolean check_open(const DigestOptions *options, const WindowWords *words, GError **error)
{
    return !options->only_open || !(words->since || words->date || words->all) ||
           error_set(
               error, ERROR_USAGE,
               "--open shows what is open whenever it began; leave out --since, --date and --all");
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL, *by_name = NULL, *output = NULL;
    DigestOptions options = {.format = AS_TEXT};
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default), html, markdown or json",
                    "FORMAT"),
        OPTION_TEXT("by", 0, &by_name, "Group by pr or by builder", "WHAT"),
        OPTION_FLAG("full", &options.full, "Give every entry in full"),
        OPTION_FLAG("open", &options.only_open,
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
    options.filter = filter;
    options.by = cli->config->digest.by;
    if (!filter || !options_choice("format", format_name, formats, &options.format, error) ||
        !options_choice("grouping", by_name, config_order_names, &options.by, error) ||
        !check_open(&options, &when.words, error) ||
        !options_window(&when, cli, of_files, &options.window, error) ||
        !(of_files ? read_files(cli, &skipped, error) : cli_open_store(cli, STORE_READ, error)))
        return FALSE;
    options_warn_unmatched(cli, filter);
    return cli_output(render(cli, &options, error), output, error) &&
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
