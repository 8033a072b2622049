#include "base/outfile.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "cli/owner.h"
#include "config/private_files.h"
#include "job/export.h"

/* In the order of ExportFormat. */
static const char *const formats[] = {"mbox", "jsonl", "csv", "site", NULL};

static gboolean choose_format(ExportRequest *request, const char *name, GError **error)
{
    int format = 0;
    if (!name)
        return error_set(error, ERROR_USAGE, "export needs --format mbox, jsonl, csv or site");
    if (!options_choice("format", name, formats, &format, error))
        return FALSE;
    request->format = format;
    if (request->digests && format != EXPORT_MBOX)
        return error_set(error, ERROR_USAGE, "--digests writes mail; use it with --format mbox");
    const char *path = request->path;
    if (format == EXPORT_SITE && (!path || !*path || g_str_equal(path, "-")))
        return error_set(error, ERROR_USAGE, "a site is many files; name its folder with -o");
    if (!path || !*path)
        return error_set(error, ERROR_USAGE, "export needs -o FILE, or -o - for standard output");
    return TRUE;
}

static gboolean prepare_site(const Config *config, const char *folder, GError **error)
{
    /* Root may export to a folder of its own, which the service never writes. */
    gboolean is_kept = config->site.path && outfile_is_within(folder, config->site.path);
    return private_files_check(config, folder, error) &&
           ((!is_kept && owner_of(folder) != owner_of(config->store.path)) ||
            owner_become(config->store.path, error));
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format = NULL, *output = NULL;
    ExportRequest request = {0};
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format, "mbox, jsonl, csv or site", "FORMAT"),
        OPTION_TEXT("output", 'o', &output,
                    "The file (- for standard output), or the site's folder", "PATH"),
        OPTION_FLAG("digests", &request.digests,
                    "With mbox: the daily digests instead of the reports"),
        {0},
    };
    g_auto(WindowOptions) when;
    g_auto(FilterOptions) which;
    options_window_init(&when);
    options_filter_init(&which);
    if (!cli_parse(cli, OPTION_TABLES(entries, when.entries, which.entries), error))
        return FALSE;
    g_autoptr(Filter) filter = options_filter(&which, error);
    request.filter = filter;
    request.path = output;
    if (!filter || !choose_format(&request, format, error) || !cli_configure(cli, FALSE, error) ||
        !options_window(&when, cli, TRUE, &request.window, error) ||
        (request.format == EXPORT_SITE && !prepare_site(cli->config, output, error)) ||
        !cli_open_store(cli, STORE_READ, error))
        return FALSE;
    options_warn_unmatched(cli, filter);
    return export_write(&cli->context, &request, error);
}

const Command export_command = {
    "export",
    "",
    0,
    0,
    "Write the store out as an mbox, JSON Lines, CSV or a static site.\n"
    "The default window is all time.",
    "  botdigest export --format site -o public_html/ci\n"
    "  botdigest export --format csv --since 30d --verdict recurring -o flaky.csv\n"
    "  botdigest export --format mbox --digests -o digests.mbox",
    run,
};
