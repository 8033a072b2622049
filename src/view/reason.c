#include "view/reason.h"

#include "base/list.h"
#include "base/text.h"
#include "judge/closing.h"
#include "view/phrase.h"

char *reason_of_relation(const Relation *relation)
{
    const char *name = relation->name;
    g_autofree char *share =
        relation->changes == 1
            ? g_strdup("the last commit")
            : g_strdup_printf("%d of the last %d commits", relation->together, relation->changes);
    switch (relation->type) {
    case RELATION_CHANGES_FAILED:
        return g_strconcat("it changes ", phrase_file_name(name), NULL);
    case RELATION_NAMED_IN_LOG:
        return g_strdup_printf("both it and the log name %s", name);
    case RELATION_WITH_TEST:
        return g_strdup_printf("it changes %s, as did %s to this test", phrase_file_name(name),
                               share);
    case RELATION_WITH_FOLDER:
        return g_strdup_printf("it changes %s, as did %s to this test's folder",
                               *name ? name : "the top folder", share);
    case RELATION_PATH_WORD:
        return g_strdup_printf(
            "\"%s\" is in the path of a file that it changes, and in the name of what failed",
            name);
    case RELATION_TITLE_WORD:
        return g_strdup_printf("\"%s\" is in its title, and in the name of what failed", name);
    case RELATION_TESTS_WORD:
        return g_strdup_printf("its title or paths have the word \"%s\", as did %s to this test",
                               name, share);
    case RELATION_AUTHOR:
        return g_strdup_printf("its author made %s to this test", share);
    case RELATION_PROJECT:
        return g_strdup_printf("it changes code in %s", name);
    case RELATION_IMPOSSIBLE:
        return g_strdup("it changes nothing that could cause the failure");
    default:
        return g_strdup("nothing connects it with the failure");
    }
}

char *reason_of_suspect(const RankedCommit *suspect)
{
    return suspect->relation->type == RELATION_NONE ? g_strdup("it is new in the build")
                                                    : reason_of_relation(suspect->relation);
}

const Commit *reason_failed_closing(const Incident *incident)
{
    const Commit *closing = incident->culprit ? incident->culprit->outcome.resolved_by : NULL;
    return closing && !incident->closed_by && closing_was_built(incident, closing) ? closing : NULL;
}

static const char *noun_of(const Pull *pull)
{
    return pull->number ? "PR" : "commit";
}

static void say_likely(GString *out, const Incident *incident, gboolean is_further_cause)
{
    const Sighting *lead = incident->lead;
    if (incident->culprit)
        g_string_printf(out, "Likely this %s: ", noun_of(incident->culprit));
    else
        g_string_assign(out, "Likely one of the blamed commits: ");
    switch (incident->reason) {
    case REASON_CHANGES_FILE:
        g_string_append_printf(out, "it changes %s%s.", phrase_file_name(lead->changed_file),
                               is_further_cause ? ", which failed here too" : "");
        break;
    case REASON_RELAND: {
        g_autofree char *first_try = phrase_pull(lead->first_try);
        g_string_append_printf(out, "it relands %s, which failed the same way.", first_try);
        break;
    }
    case REASON_LINKED:
        g_string_append(out, "a comment on it, or its revert or fix, links the failed build.");
        break;
    case REASON_CURED:
        g_string_append(out, "the failure ended with its revert or fix.");
        break;
    case REASON_RELATED: {
        g_autofree char *evidence = reason_of_relation(lead->relation);
        g_string_append_printf(out, "%s.", evidence);
        break;
    }
    case REASON_NEXT_BUILD:
        g_string_append(out, "the builder's next build failed the same way.");
        break;
    case REASON_NEW_BUILD_ERROR:
        g_string_append(out, "the build error is new.");
        break;
    default:
        g_string_append_printf(out, "%d builders fail the same way%s.", incident->agreeing,
                               incident->reason == REASON_WIDER_THAN_FLAKE && lead->usual_builders
                                   ? ", more than it hit at once before"
                                   : "");
    }
}

/* Says how a commit was told from the others in its builds. */
static void note_batch(GString *out, const Sighting *sighting)
{
    guint smallest = G_MAXUINT;
    EACH (const Report, report, sighting->reports)
        smallest = MIN(smallest, report->range.commits->len);
    if (sighting->candidates->len > 1)
        g_string_append_printf(out, " It is one of %u commits that could have caused it.",
                               sighting->candidates->len);
    else if (smallest > 1)
        g_string_append(out, sighting->reports->len > 1
                                 ? " No other commit that could cause it is in all of the builds."
                                 : " No other commit in the build could have caused it.");
}

static void say_undecided(GString *out, const Sighting *sighting)
{
    guint count = sighting->candidates->len;
    if (count)
        g_string_printf(out, "Unclear: any of %u commits may have caused it%s.", count,
                        sighting->suspects->len ? "" : ", and nothing points to one");
    else if (report_has_range(sighting->reports->pdata[0]))
        g_string_assign(out, "Unclear: no commit that is new in the build can have caused it.");
    else
        g_string_assign(out,
                        "Unclear: no recent pass of the builder is known, and so no suspects.");
    if (sighting->repeats)
        g_string_append(out, " The next build failed the same way.");
}

static void say_what_is_missing(GString *out, const Sighting *sighting)
{
    const Pull *pull = sighting->pull;
    const Cause *cause = sighting->cause;
    if (cause->kind == KIND_UNKNOWN)
        g_string_append(out, "its log does not show why.");
    else if (!pull_is_change(pull))
        g_string_append(out, "the build names no PR.");
    else if (pull->files->len == 0)
        g_string_append_printf(out, "the %s's files are not known.", noun_of(pull));
    else if (cause->file || cause->test_file)
        g_string_append_printf(out, "the %s does not change %s.", noun_of(pull),
                               phrase_file_name(cause->test_file ? cause->test_file : cause->file));
    else
        g_string_append_printf(out, "the log names no file of the %s.", noun_of(pull));
}

static void say_unclear(GString *out, const Sighting *sighting)
{
    const Incident *incident = sighting->incident;
    if (sighting_is_undecided(sighting)) {
        say_undecided(out, sighting);
    } else if (sighting_merged_after(sighting, incident->first)) {
        g_string_assign(out, "Unclear: it was first reported before this PR was merged.");
    } else if (sighting == incident->lead && incident->reason == REASON_CANNOT_CAUSE) {
        g_string_assign(out, "Unclear: the PR changes nothing that could cause it.");
    } else {
        g_autofree char *builders = phrase_count(sighting->builders, "builder");
        g_string_printf(out, "Unclear: %s, and ",
                        sighting->builders > 1 ? builders : "one builder");
        say_what_is_missing(out, sighting);
    }
    int others = sighting->other_prs;
    if (others > 0)
        g_string_append_printf(out, " It also hit %d other PR%s%s.", others, text_plural(others),
                               sighting->cause->generic
                                   ? ", but says too little to be called a flake"
                               : others > 1 ? ", but not on three occasions with different authors"
                                            : "");
}

static void say_inherited(GString *out, const Incident *incident)
{
    g_autofree char *culprit = incident->culprit ? phrase_pull(incident->culprit) : NULL;
    if (culprit)
        g_string_printf(out, "Inherited: this is the breakage that came with %s.", culprit);
    else
        g_string_assign(out, "Inherited: it was broken before this PR was merged.");
}

static void say_recurring(GString *out, const Incident *flake, GTimeZone *zone)
{
    g_autoptr(GPtrArray) pulls = incident_pulls(flake);
    g_autofree char *prs = phrase_count(pulls->len, "PR");
    g_autofree char *authors = phrase_count(flake->authors, "author");
    g_autofree char *since =
        moment_format(((const Report *)flake->reports->pdata[0])->time, zone, "%-d %b");
    guint batches = 0;
    EACH (const Report, report, flake->reports)
        batches += report_is_batch(report);
    if (batches)
        g_string_printf(out,
                        "Recurring: the same failure hit %u builds of different commits since %s.",
                        flake->reports->len, since);
    else
        g_string_printf(out, "Recurring: the same failure hit %s by %s since %s.", prs, authors,
                        since);
}

static void say_machine(GString *out, const Incident *incident)
{
    g_autofree char *workers = phrase_workers(incident->reports);
    g_string_printf(out, "The machine, not the code: the log shows a fault of %s.", workers);
}

static void note_quick_recovery(GString *out, const Sighting *sighting)
{
    const Commit *closing = sighting->incident->closed_by;
    guint passed = 0;
    const char *builder = NULL;
    EACH (const Report, report, sighting->reports) {
        if (report->recovery.next_passed && (!closing || report->recovery.time < closing->time)) {
            passed++;
            builder = report->builder;
        }
    }
    if (passed == 1)
        g_string_append_printf(out, " %s passed its next build",
                               sighting->reports->len == 1 ? "The builder" : builder);
    else if (passed > 1)
        g_string_append_printf(out, " %u builders passed their next build", passed);
    if (passed)
        g_string_append(out, " with no revert or fix seen in between, which points to a flake.");
}

/* `is_further_cause` says that the reader sees another cause of the same builds. */
static char *reason_of(const Sighting *sighting, gboolean is_further_cause, GTimeZone *zone)
{
    GString *out = g_string_new(NULL);
    if (sighting->verdict == VERDICT_LIKELY)
        say_likely(out, sighting->incident, is_further_cause);
    else if (sighting->verdict == VERDICT_UNCLEAR)
        say_unclear(out, sighting);
    else if (sighting->verdict == VERDICT_INHERITED)
        say_inherited(out, sighting->incident);
    else if (sighting->verdict == VERDICT_RECURRING)
        say_recurring(out, sighting->incident, zone);
    else
        say_machine(out, sighting->incident);
    if (sighting->verdict <= VERDICT_UNCLEAR && sighting->singled_out)
        note_batch(out, sighting);
    if (sighting->verdict <= VERDICT_UNCLEAR && reason_failed_closing(sighting->incident))
        g_string_append_printf(
            out, " It was %s, but later builds still fail the same way.",
            verdict_resolution_names[sighting->incident->culprit->outcome.resolution]);
    if (sighting->verdict != VERDICT_MACHINE && sighting->verdict != VERDICT_INHERITED)
        note_quick_recovery(out, sighting);
    if (is_further_cause && !sighting->changed_file) {
        g_autofree char *what = phrase_what_broke(sighting->cause);
        g_string_append_printf(out, " This is about %s: more failed in this build.", what);
    }
    return g_string_free(out, FALSE);
}

char *reason_of_failure(const Failure *failure, GTimeZone *zone)
{
    return reason_of(failure->sighting,
                     !g_str_equal(failure->sighting->cause->id, failure_cause(failure)->id), zone);
}

char *reason_of_sighting(const Sighting *sighting, GTimeZone *zone)
{
    return reason_of(sighting, FALSE, zone);
}
