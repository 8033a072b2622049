#include "view/reason.h"

#include "base/list.h"
#include "base/text.h"
#include "view/phrase.h"

#include <string.h>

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

char *reason_of_suspect(const Suspect *suspect)
{
    return suspect->relation->type == RELATION_NONE ? g_strdup("it is new in the build")
                                                    : reason_of_relation(suspect->relation);
}

static const char *noun_of(const Pull *pull)
{
    return pull->number ? "PR" : "commit";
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
    else if (!commit_files_are_whole(pull->files))
        g_string_append_printf(out, "only some of the %s's files are known.", noun_of(pull));
    else if (cause->file || cause->test_file)
        g_string_append_printf(out, "the %s does not change %s.", noun_of(pull),
                               phrase_file_name(cause->test_file ? cause->test_file : cause->file));
    else
        g_string_append_printf(out, "the log names no file of the %s.", noun_of(pull));
}

static void say_related(GString *out, const Finding *finding)
{
    g_autoptr(Relation) relation = relation_from_text(finding->text);
    g_autofree char *evidence = reason_of_relation(relation);
    g_string_append_printf(out, "%s.", evidence);
}

static void say_passed(GString *out, const Finding *finding)
{
    if (finding->count > 1)
        g_string_append_printf(out, "%d builders passed their next build", finding->count);
    else
        g_string_append_printf(out, "%s passed its next build",
                               *finding->text ? finding->text : "the builder");
    g_string_append(out, " with no revert or fix seen in between, which points to a flake.");
}

static void say_disowned(GString *out, const Finding *finding, const Pull *pull)
{
    g_autofree char *name = phrase_pull(pull);
    g_string_append_printf(out, "%s rules out %s.", finding->text, name);
}

static void say_outlasted(GString *out, const Pull *culprit)
{
    const Commit *commit = culprit->outcome.resolved_by;
    g_autofree char *name = commit ? phrase_commit(culprit, commit) : g_strdup("a later commit");
    g_string_append_printf(out, "%s did not fix it.", name);
}

/* Each may have a "%s" for the finding's text. */
static const char *const sentences[] = {
    [FINDING_NAMED] = "%s says so.",
    [FINDING_LINKED] = "its revert or fix links the failed build.",
    [FINDING_CURED] = "the failure ended with its revert or fix.",
    [FINDING_NEXT_BUILD] = "the builder's next build failed the same way.",
    [FINDING_NEW_BUILD_ERROR] = "the build error is new.",
    [FINDING_BEFORE_MERGE] = "it was first reported before this PR was merged.",
    [FINDING_CANNOT_CAUSE] = "the PR changes nothing that could cause it.",
    [FINDING_RED_WITHOUT] = "%s fails the same way without this change.",
    [FINDING_SEEN_WITHOUT] = "%s failed the same way without this change.",
    [FINDING_KNOWN_CRASH] =
        "on %s, the same test crashed in the same function without this change.",
    [FINDING_ONLY_FORMATS] = "it says that it changes only formatting or comments.",
    [FINDING_CAME_AND_WENT] =
        "it has come and gone before, and no builder has failed three times in a row.",
    [FINDING_ONE_WORKER] = "the builders all ran on one worker, %s, which may be at fault.",
    [FINDING_OTHER_CHECKOUT] =
        "the step \"%s\" also checked out a new commit of another repository, which may be the cause.",
    [FINDING_NO_CANDIDATE] = "no commit that is new in the build can have caused it.",
    [FINDING_NO_KNOWN_PASS] = "no recent pass of the builder is known, and so no suspects.",
    [FINDING_REPEATED] = "the next build failed the same way.",
    [FINDING_ONLY_IN_ALL_BUILDS] = "no other commit that could cause it is in all of the builds.",
    [FINDING_ONLY_POSSIBLE] = "no other commit in the build could have caused it.",
};

/* The same, for findings whose text is a pull_name. */
static const char *const sentences_with_pull[] = {
    [FINDING_RELANDS] = "it relands %s, which failed the same way.",
    [FINDING_AFTER_DISOWNED] = "it also failed with %s, which came first.",
    [FINDING_BLAMED_ELSEWHERE] = "%s links this build, and reverts or fixes another change.",
    [FINDING_NO_EFFECT] = "it says that it changes no behaviour, and %s is related to the failure.",
};

static void say_plainly(GString *out, const Finding *finding)
{
    const char *with_pull = finding->type < G_N_ELEMENTS(sentences_with_pull)
                                ? sentences_with_pull[finding->type]
                                : NULL;
    g_autofree char *text = with_pull ? phrase_pull_name(finding->text) : g_strdup(finding->text);
    g_string_append(out, with_pull ? with_pull : sentences[finding->type]);
    g_string_replace(out, "%s", text, 1);
}

static char *sentence_of(const Finding *finding, const Sighting *sighting,
                         gboolean is_further_cause, gboolean has_capital)
{
    GString *out = g_string_new(NULL);
    int count = finding->count;
    switch (finding->type) {
    case FINDING_CHANGES_FILE:
        g_string_printf(out, "it changes %s%s.", phrase_file_name(finding->text),
                        is_further_cause ? ", which failed here too" : "");
        break;
    case FINDING_DISOWNED:
        say_disowned(out, finding, sighting->pull);
        break;
    case FINDING_RELATED:
        say_related(out, finding);
        break;
    case FINDING_WIDE:
    case FINDING_BUILDERS_AGREE:
        g_string_printf(out, "%d builders fail the same way%s.", count,
                        *finding->text ? ", more than it hit at once before" : "");
        break;
    case FINDING_SEVERAL_CANDIDATES:
        g_string_printf(out, "any of %d commits may have caused it%s.", count,
                        sighting->suspects->len ? "" : ", and nothing points to one");
        break;
    case FINDING_TOO_LITTLE:
        g_string_printf(out, count > 1 ? "%d builders, and " : "one builder, and ", count);
        say_what_is_missing(out, sighting);
        break;
    case FINDING_OTHER_PRS:
        g_string_printf(out, "it also hit %d other PR%s%s.", count, text_plural(count),
                        sighting->cause->generic ? ", but says too little to be called a flake"
                        : count > 1 ? ", but not on three occasions with different authors"
                                    : "");
        break;
    case FINDING_ONE_OF_CANDIDATES:
        g_string_printf(out, "it is one of %d commits that could have caused it.", count);
        break;
    case FINDING_OUTLASTED:
        say_outlasted(out, sighting->incident->lead->pull);
        break;
    case FINDING_PASSED_NEXT:
        say_passed(out, finding);
        break;
    default:
        say_plainly(out, finding);
    }
    /* A name or a SHA keeps its case. */
    gboolean begins_with_name = (*finding->text && g_str_has_prefix(out->str, finding->text)) ||
                                strspn(out->str, "0123456789abcdef") > strlen("added");
    if (has_capital && !begins_with_name)
        out->str[0] = g_ascii_toupper(out->str[0]);
    return g_string_free(out, FALSE);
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
    const Extent *extent = &flake->extent;
    EACH (const Note, note, flake->notes)
        if (note->action == NOTE_FLAKE && extent->reports <= 2)
            g_string_printf(out, "Recurring: %s says that it is a flake.", note->by);
    if (out->len)
        return;
    g_autofree char *prs = phrase_count(extent->prs->len, "PR");
    g_autofree char *authors = phrase_count(extent->authors, "author");
    g_autofree char *since = moment_format(extent->since, zone, "%-d %b");
    if (extent->batches)
        g_string_printf(out,
                        "Recurring: the same failure hit %d builds of different commits since %s.",
                        extent->reports, since);
    else
        g_string_printf(out, "Recurring: the same failure hit %s by %s since %s.", prs, authors,
                        since);
}

static void say_machine(GString *out, const Incident *incident)
{
    g_autofree char *workers = phrase_workers(incident->extent.workers);
    g_string_printf(out, "The machine, not the code: the log shows a fault of %s.", workers);
}

/* `is_further_cause` says that the reader sees another cause of the same builds. */
static char *reason_of(const Sighting *sighting, gboolean is_further_cause, GTimeZone *zone)
{
    GString *out = g_string_new(NULL);
    const Incident *incident = sighting->incident;
    if (sighting->verdict == VERDICT_LIKELY && incident->culprit)
        g_string_printf(out, "Likely this %s: ", noun_of(incident->culprit));
    else if (sighting->verdict == VERDICT_LIKELY)
        g_string_assign(out, "Likely one of the blamed commits: ");
    else if (sighting->verdict == VERDICT_UNCLEAR)
        g_string_assign(out, "Unclear: ");
    else if (sighting->verdict == VERDICT_INHERITED)
        say_inherited(out, incident);
    else if (sighting->verdict == VERDICT_RECURRING)
        say_recurring(out, incident, zone);
    else
        say_machine(out, incident);
    EACH (const Finding, finding, sighting->findings) {
        if (finding->is_detail)
            continue;
        gboolean is_first = g_str_has_suffix(out->str, ": ");
        g_autofree char *sentence = sentence_of(finding, sighting, is_further_cause, !is_first);
        g_string_append_printf(out, "%s%s", is_first ? "" : " ", sentence);
    }
    const Finding *changed = finding_find(sighting->findings, FINDING_CHANGES_FILE);
    if (is_further_cause && (!changed || changed->is_detail)) {
        g_autofree char *what = phrase_what_broke(sighting->cause);
        g_string_append_printf(out, " This is about %s: more failed in this build.", what);
    }
    return g_string_free(out, FALSE);
}

char *reason_of_failure(const Failure *failure, GTimeZone *zone)
{
    if (failure->verdict != failure->sighting->verdict) {
        GString *out = g_string_new(NULL);
        say_inherited(out, failure_incident(failure));
        return g_string_free(out, FALSE);
    }
    return reason_of(failure->sighting,
                     !g_str_equal(failure->sighting->cause->id, failure->cause->id), zone);
}

char *reason_of_sighting(const Sighting *sighting, GTimeZone *zone)
{
    return reason_of(sighting, FALSE, zone);
}

GPtrArray *reason_list(const Sighting *sighting, gboolean (*is_wanted)(FindingType type))
{
    GPtrArray *lines = list_new(g_free);
    EACH (const Finding, finding, sighting->findings) {
        /* A wide failure says that its builders agree. */
        if (is_wanted(finding->type) && (finding->type != FINDING_BUILDERS_AGREE ||
                                         !finding_find(sighting->findings, FINDING_WIDE)))
            g_ptr_array_add(lines, sentence_of(finding, sighting, FALSE, TRUE));
    }
    return lines;
}
