#include "base/list.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "job/explain.h"
#include "view/json.h"

static const char *const formats[] = {"text", "json", NULL};

static void append_causes(cJSON *all, const Report *report, gboolean as_text)
{
    EACH (const Cause, cause, report->causes) {
        cJSON *object = json_cause(cause);
        json_put_text(object, "step", cause->step);
        json_put_text(object, "url", report->url);
        if (as_text) {
            json_put_flag(object, "first", !all->child);
            json_take_text(object, "heading",
                           report->url && cause == report_main_cause(report)
                               ? g_strconcat(report->builder, " ", report->url, NULL)
                               : NULL);
        }
        cJSON_AddItemToArray(all, object);
    }
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default) or json", "FORMAT"), {0}};
    int as_json = FALSE;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) ||
        !options_choice("format", format_name, formats, &as_json, error) ||
        !cli_configure(cli, FALSE, error))
        return FALSE;
    g_autoptr(GPtrArray) reports = explain_file(&cli->context, cli->operands[0], error);
    if (!reports)
        return FALSE;
    g_autoptr(cJSON) model = cJSON_CreateObject();
    cJSON *causes = json_put_array(model, "causes");
    EACH (const Report, report, reports)
        append_causes(causes, report, !as_json);
    return cli_output(as_json
                          ? json_print(causes, TRUE)
                          : templates_render(cli->context.templates, "explain.txt", model, error),
                      NULL, error);
}

const Command explain_command = {
    "explain",
    "PATH",
    1,
    1,
    "Name the causes in a report or a bare build log.\nThe main cause comes first.",
    "  botdigest explain report.eml\n"
    "  ninja check-llvm 2>&1 | botdigest explain - --format json",
    run,
};
