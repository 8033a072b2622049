#include "base/list.h"
#include "cause/trace.h"
#include "cli/cli.h"
#include "cli/explain_commits.h"
#include "cli/options.h"
#include "job/explain.h"
#include "view/json.h"

static const char *const formats[] = {"text", "json", NULL};

static void put_trace(cJSON *cause, const GPtrArray *trace)
{
    cJSON *matches = json_put_array(cause, "trace");
    EACH (const TraceMatch, match, trace) {
        cJSON *object = cJSON_CreateObject();
        json_put_known_number(object, "log_line", (gint64)match->line);
        json_put_text(object, "text", match->text);
        json_put_text(object, "rule", match->rule);
        json_put_text(object, "pattern", match->pattern);
        json_put_text(object, "rank", match->rank);
        json_put_text(object, "tier", match->tier);
        json_put_text(object, "outcome", match->outcome);
        cJSON_AddItemToArray(matches, object);
    }
}

#define SUSPECTS_IN_TEXT 5

/* The commits that --commits names. */
typedef struct {
    Store *store;
    SuspectScorer *scorer;
    GPtrArray *commits; /* NULL without the option */
} CommitRange;

static void put_suspects(cJSON *object, const CommitRange *range, const Cause *cause,
                         gboolean as_text)
{
    json_put(object, "suspects",
             explain_commits_rank(range->store, range->scorer, range->commits, cause,
                                  as_text ? SUSPECTS_IN_TEXT : G_MAXUINT));
    if (as_text)
        json_put_number(object, "commit_count", range->commits->len);
}

static void append_causes(cJSON *all, const Report *report, const GPtrArray *trace,
                          const CommitRange *range, gboolean as_text)
{
    EACH (const Cause, cause, report->causes) {
        cJSON *object = json_cause(cause);
        json_put_text(object, "step", cause->step);
        json_put_text(object, "url", report->url);
        if (trace && cause == report_main_cause(report))
            put_trace(object, trace);
        if (range->commits)
            put_suspects(object, range, cause, as_text);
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
    gboolean wants_trace = FALSE;

    g_autofree char *format_name = NULL, *commits = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("format", 0, &format_name, "text (the default) or json", "FORMAT"),
        OPTION_FLAG("trace", &wants_trace, "Show which rules matched, and why the winner won"),
        OPTION_TEXT("commits", 0, &commits, "Rank the stored commits after GOOD up to BAD",
                    "GOOD..BAD"),
        {0},
    };
    int as_json = FALSE;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) ||
        !options_choice("format", format_name, formats, &as_json, error) ||
        !cli_configure(cli, FALSE, error))
        return FALSE;

    if (commits && !cli_open_store(cli, STORE_READ, error))
        return FALSE;
    Store *store = cli->context.store;
    g_autoptr(GPtrArray) range = commits ? explain_commits_read(store, commits, error) : NULL;
    if (commits && !range)
        return FALSE;
    g_autoptr(GPtrArray) traces = wants_trace ? list_new(g_ptr_array_unref) : NULL;
    g_autoptr(GPtrArray) reports = explain_file(&cli->context, cli->operands[0], traces, error);
    if (!reports)
        return FALSE;
    g_autoptr(cJSON) model = cJSON_CreateObject();
    cJSON *causes = json_put_array(model, "causes");

    g_autoptr(SuspectScorer) scorer = scorer_new(store);
    for (guint i = 0; i < reports->len; i++)
        append_causes(causes, reports->pdata[i], traces ? traces->pdata[i] : NULL,
                      &(CommitRange){store, scorer, range}, !as_json);
    if (store && !store_check(store, error))
        return FALSE;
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
    "  botdigest explain stage2.log --commits 1f0c2ab..9d41e77\n"
    "  ninja check-llvm 2>&1 | botdigest explain - --format json",
    run,
};
