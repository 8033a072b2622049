#include "judge/judge.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

#define PRS_FOR_RECURRING 2

typedef struct {
    const Failure *failure;
    const Cause *cause;
    Recurrence *recurrence;
    RecurrenceCounts tally;
    GTimeZone *zone;
    GString *reason;
    const Cause *unexplained; /* a further cause that keeps a flake from being called one */
} VerdictContext;

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static gboolean machine_failed(VerdictContext *context)
{
    if (context->cause->kind != KIND_INFRA)
        return FALSE;
    const Report *first = failure_first_report(context->failure);
    g_string_printf(context->reason, "The machine, not the code: the log shows a fault of %s.",
                    first->worker ? first->worker : first->builder);
    return TRUE;
}

static gboolean changes_what_failed(VerdictContext *context)
{
    const Pull *pull = context->failure->pull;
    EACH (const Report, report, context->failure->reports) {
        EACH (const Cause, cause, report->causes) {
            const char *file = pull_changed_cause(pull, cause);
            if (!file || cause->kind == KIND_INFRA)
                continue;
            g_string_printf(context->reason, "Likely this PR: it changes %s%s.", base_name(file),
                            cause == report_main_cause(report) ? "" : ", which failed here too");
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean fails_as_before(VerdictContext *context)
{
    if (context->tally.first_try)
        g_string_printf(context->reason,
                        "Likely this PR: it relands #%d, which failed the same way.",
                        context->tally.first_try->number);
    return context->tally.first_try != NULL;
}

/* A flake must not cover for a real failure in the same build. */
static const Cause *find_cause_of_its_own(const VerdictContext *context)
{
    EACH (const Report, report, context->failure->reports)
        EACH (const Cause, cause, report->causes)
            if (cause != report_main_cause(report) && cause->kind != KIND_INFRA &&
                (cause->test || !cause->generic) &&
                recurrence_tally(context->recurrence, context->failure, cause->id).prs_by_others <
                    PRS_FOR_RECURRING)
                return cause;
    return NULL;
}

static gboolean recurs(VerdictContext *context)
{
    const RecurrenceCounts *tally = &context->tally;
    if (context->cause->generic || context->cause->kind == KIND_UNKNOWN ||
        tally->prs_by_others < PRS_FOR_RECURRING)
        return FALSE;
    context->unexplained = find_cause_of_its_own(context);
    if (context->unexplained)
        return FALSE;
    g_autofree char *since = moment_format(tally->history.since, context->zone, "%-d %b");
    g_string_printf(
        context->reason, "Recurring: the same failure hit %d PRs by %d author%s since %s.",
        tally->history.prs, tally->history.authors, text_plural(tally->history.authors), since);
    return TRUE;
}

static const char *suspect(const VerdictContext *context)
{
    return context->failure->pull->number ? "this PR" : "one of the blamed commits";
}

static gboolean builders_agree(VerdictContext *context)
{
    g_autoptr(GPtrArray) names = failure_builders(context->failure);
    int builders = context->failure->pull->number ? context->tally.builders : (int)names->len;
    if (builders > 1)
        g_string_printf(context->reason, "Likely %s: %d builders fail the same way.",
                        suspect(context), builders);
    return builders > 1;
}

static gboolean is_new_build_error(VerdictContext *context)
{
    if (!cause_is_build_error(context->cause) || context->tally.earlier_pr)
        return FALSE;
    g_string_printf(context->reason, "Likely %s: the build error is new.", suspect(context));
    return TRUE;
}

static gboolean is_unclear(VerdictContext *context)
{
    const Pull *pull = context->failure->pull;
    const Cause *cause = context->cause;
    int others = context->tally.other_prs;
    GString *reason = g_string_assign(context->reason, "Unclear: one builder, and ");
    if (cause->kind == KIND_UNKNOWN)
        g_string_append(reason, "its log does not show why.");
    else if (!pull->number)
        g_string_append(reason, "the build names no PR.");
    else if (pull->files->len == 0)
        g_string_append(reason, "the PR's files are not known.");
    else if (cause->file || cause->test_file)
        g_string_append_printf(reason, "the PR does not change %s.",
                               base_name(cause->test_file ? cause->test_file : cause->file));
    else
        g_string_append(reason, "the log names no file of the PR.");
    if (others > 0)
        g_string_append_printf(reason, " It also hit %d other PR%s%s.", others, text_plural(others),
                               context->unexplained ? ", but more failed in this build"
                               : cause->generic     ? ", but says too little to be called a flake"
                               : others >= PRS_FOR_RECURRING ? ", but not two known to be by others"
                                                             : "");
    return TRUE;
}

static void note_quick_recovery(const VerdictContext *context, const Window *window)
{
    const Pull *pull = context->failure->pull;
    gint64 mended = pull->reverted_at   ? pull->reverted_at
                    : pull->resolved_by ? pull->resolved_by->time
                                        : G_MAXINT64;
    guint passed = 0;
    const char *builder = NULL;
    EACH (const Report, report, context->failure->reports) {
        const Recovery *recovery = &report->recovery;
        if (recovery->next_passed && recovery->time < MIN(mended, window_end(window))) {
            passed++;
            builder = report->builder;
        }
    }
    if (passed == 1)
        g_string_append_printf(context->reason, " %s passed its next build",
                               context->failure->reports->len == 1 ? "The builder" : builder);
    else if (passed > 1)
        g_string_append_printf(context->reason, " %u builders passed their next build", passed);
    if (passed)
        g_string_append(context->reason,
                        " with no revert or fix seen in between, which points to a flake.");
}

void judge_failure(Failure *failure, Recurrence *recurrence, const Window *window, GTimeZone *zone)
{
    static const struct {
        gboolean (*applies)(VerdictContext *context); /* and then writes the reason */
        Verdict verdict;
    } rules[] = {
        {machine_failed, VERDICT_MACHINE}, {changes_what_failed, VERDICT_LIKELY},
        {fails_as_before, VERDICT_LIKELY}, {recurs, VERDICT_RECURRING},
        {builders_agree, VERDICT_LIKELY},  {is_new_build_error, VERDICT_LIKELY},
        {is_unclear, VERDICT_UNCLEAR},
    };
    const Cause *cause = failure_cause(failure);
    g_autoptr(GString) reason = g_string_new(NULL);
    VerdictContext context = {
        failure, cause,  recurrence, recurrence_tally(recurrence, failure, cause->id),
        zone,    reason, NULL};
    gsize rule = 0;
    while (!rules[rule].applies(&context))
        rule++;
    failure->verdict = rules[rule].verdict;
    failure->history = context.tally.history;
    if (failure->verdict != VERDICT_MACHINE)
        note_quick_recovery(&context, window);
    failure->reason = g_ref_string_new(reason->str);
}
