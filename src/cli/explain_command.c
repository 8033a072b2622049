#include "base/list.h"
#include "base/pattern.h"
#include "cause/trace.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "incidents/scorer.h"
#include "job/explain.h"
#include "store/changes.h"
#include "store/commit_history.h"
#include "store/commits.h"
#include "store/pulls.h"
#include "view/json_model.h"
#include "view/phrase.h"
#include "view/reason.h"

#define SUSPECTS_IN_TEXT 5

static const char *const formats[] = {"text", "json", NULL};

/* The commits that --commits names. */
typedef struct {
    Store *store;
    SuspectScorer *scorer;
    GPtrArray *commits; /* Commit *, oldest first; NULL without the option */
} CommitRange;

/* Adds the commits after GOOD up to BAD. */
static gboolean read_range(Store *store, const char *text, GPtrArray *commits, GError **error)
{
    static Pattern two_commits =
        PATTERN("(?i)^\\s*([0-9a-f]{7,40})\\.\\.\\.?([0-9a-f]{7,40})\\s*$");
    g_autofree char *first = pattern_capture(&two_commits, text, 1);
    g_autofree char *last = pattern_capture(&two_commits, text, 2);
    if (!first)
        return error_set(
            error, ERROR_USAGE,
            "--commits \"%s\" is not GOOD..BAD, with 7 to 40 digits of each commit's SHA", text);
    g_autofree char *good = commit_history_find(store, first, error);
    g_autofree char *bad = good ? commit_history_find(store, last, error) : NULL;
    if (!bad)
        return FALSE;
    g_autoptr(GPtrArray) shas = commit_history_between(store, good, bad);
    EACH (const char, sha, shas) {
        Commit *commit = commits_get(store, sha);
        if (commit)
            g_ptr_array_add(commits, commit);
    }
    return shas->len ||
           error_set(error, ERROR_USAGE,
                     "commit %s does not come after %s; write the last good commit first", last,
                     first);
}

static void put_trace(cJSON *cause, const GPtrArray *trace)
{
    cJSON *matches = json_put_array(cause, "trace");
    EACH (const TraceMatch, match, trace) {
        cJSON *object = json_append_object(matches);
        json_put_known_number(object, "log_line", (gint64)match->line);
        json_put_text(object, "text", match->text);
        json_put_text(object, "rule", match->rule);
        json_put_text(object, "pattern", match->pattern);
        json_put_text(object, "rank", match->rank);
        json_put_text(object, "tier", match->tier);
        json_put_text(object, "outcome", match->outcome);
    }
}

static void put_author(cJSON *object, Store *store, const Commit *commit)
{
    g_autoptr(Person) person = pulls_commit_author(store, commit, commit->pr);
    g_autoptr(Person) known = changes_author(store, commit);
    person_complete(person, known);
    cJSON *author = json_put_object(object, "author");
    json_put_text(author, "name", person->name);
    json_put_text(author, "login", person->login);
}

static void put_suspects(cJSON *json, const CommitRange *range, const Cause *cause,
                         gboolean as_text)
{
    const GPtrArray *commits = range->commits;
    cJSON *all = json_put_array(json, "suspects");
    if (as_text)
        json_put_number(json, "commit_count", commits->len);
    if (!commits->len)
        return;
    g_autoptr(GPtrArray) ranking =
        scorer_rank(range->scorer, commits, cause, ((const Commit *)commits->pdata[0])->time);
    for (guint i = 0; i < ranking->len && (!as_text || i < SUSPECTS_IN_TEXT); i++) {
        const Scored *scored = ranking->pdata[i];
        const Commit *commit = commits->pdata[scored->index];
        cJSON *object = json_append_object(all);
        json_put_known_number(object, "pr", commit->pr);
        json_put_text(object, "commit", commit->sha);
        json_take_text(object, "short_commit", g_strndup(commit->sha, PHRASE_SHA_DIGITS));
        json_put_text(object, "title", commit->title);
        put_author(object, range->store, commit);
        json_take_text(object, "reason", phrase_sentence(reason_of_relation(scored->relation)));
        json_put_flag(object, "stands_out", scored->relation->stands_out);
    }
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

    g_autoptr(GPtrArray) range = commits ? list_new(commit_free) : NULL;
    if (commits && (!cli_open_store(cli, STORE_READ, error) ||
                    !read_range(cli->context.store, commits, range, error)))
        return FALSE;
    Store *store = cli->context.store;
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
