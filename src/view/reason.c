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

static char *describe_missing(const Sighting *sighting)
{
    const Pull *pull = sighting->pull;
    const Cause *cause = sighting->cause;
    const char *file = cause->test_file ? cause->test_file : cause->file;
    if (cause->kind == KIND_UNKNOWN)
        return g_strdup("its log does not show why");
    if (!pull_is_change(pull))
        return g_strdup("the build names no PR");
    if (pull->files->len == 0)
        return g_strdup_printf("the %s's files are not known", noun_of(pull));
    if (!commit_files_are_whole(pull->files))
        return g_strdup_printf("only some of the %s's files are known", noun_of(pull));
    if (file)
        return g_strdup_printf("the %s does not change %s", noun_of(pull), phrase_file_name(file));
    return g_strdup_printf("the log names no file of the %s", noun_of(pull));
}

/* Each may have a "%s" for the finding's text. CHANGE is the sighting's PR or commit, which is
 * named because the sentence is also shown under other PRs. */
static const char *const sentences[] = {
    [FINDING_NAMED] = "%s says so.",
    [FINDING_LINKED] = "its revert or fix links the failed build.",
    [FINDING_CURED] = "the failure ended with its revert or fix.",
    [FINDING_NEXT_BUILD] = "the builder's next build failed the same way.",
    [FINDING_NEW_BUILD_ERROR] = "the build error is new.",
    [FINDING_BEFORE_MERGE] = "it was first reported before this PR was merged.",
    [FINDING_CANNOT_CAUSE] = "the PR changes nothing that could cause it.",
    [FINDING_RED_WITHOUT] = "%s fails the same way without CHANGE.",
    [FINDING_SEEN_WITHOUT] = "%s failed the same way without CHANGE.",
    [FINDING_KNOWN_CRASH] = "on %s, the same test crashed in the same function without CHANGE.",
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
    [FINDING_BLAMED_ELSEWHERE] = "%s links this build, and reverts or fixes another change.",
    [FINDING_NO_EFFECT] = "it says that it changes no behaviour, and %s is related to the failure.",
};

static char *fill_sentence(const Finding *finding, const Sighting *sighting)
{
    const char *with_pull = finding->type < G_N_ELEMENTS(sentences_with_pull)
                                ? sentences_with_pull[finding->type]
                                : NULL;
    g_autofree char *text = with_pull ? phrase_pull_name(finding->text) : g_strdup(finding->text);
    GString *out = g_string_new(with_pull ? with_pull : sentences[finding->type]);
    g_autofree char *change = phrase_pull(sighting->pull);
    g_string_replace(out, "CHANGE", change, 1);
    g_string_replace(out, "%s", text, 1);
    return g_string_free(out, FALSE);
}

/* The sentence has no capital. */
static char *sentence_of(const Finding *finding, const Sighting *sighting,
                         gboolean is_further_cause)
{
    const char *text = finding->text;
    int count = finding->count;
    g_autofree char *part = NULL;
    switch (finding->type) {
    case FINDING_CHANGES_FILE:
        return g_strdup_printf("it changes %s%s.", phrase_file_name(text),
                               is_further_cause ? ", which failed here too" : "");
    case FINDING_DISOWNED:
        part = phrase_pull(sighting->pull);
        return g_strdup_printf("%s rules out %s.", text, part);
    case FINDING_AFTER_DISOWNED: {
        g_autofree char *first = phrase_pull_name(text);
        part = phrase_pull(sighting->pull);
        return g_strdup_printf("%s repeats a failure that came first with %s.", part, first);
    }
    case FINDING_RELATED: {
        g_autoptr(Relation) relation = relation_from_text(text);
        part = reason_of_relation(relation);
        return g_strconcat(part, ".", NULL);
    }
    case FINDING_WIDE:
    case FINDING_BUILDERS_AGREE:
        return g_strdup_printf("%d builders fail the same way%s.", count,
                               *text ? ", more than it hit at once before" : "");
    case FINDING_SEVERAL_CANDIDATES:
        return g_strdup_printf("any of %d commits may have caused it%s.", count,
                               sighting->suspects->len ? "" : ", and nothing points to one");
    case FINDING_TOO_LITTLE:
        part = describe_missing(sighting);
        return count > 1 ? g_strdup_printf("%d builders, and %s.", count, part)
                         : g_strdup_printf("one builder, and %s.", part);
    case FINDING_OTHER_PRS:
        return g_strdup_printf("it also hit %d other PR%s%s.", count, text_plural(count),
                               sighting->cause->generic
                                   ? ", but says too little to be called a flake"
                               : count > 1 ? ", but not on three occasions with different authors"
                                           : "");
    case FINDING_ONE_OF_CANDIDATES:
        return g_strdup_printf("it is one of %d commits that could have caused it.", count);
    case FINDING_OUTLASTED: {
        const Pull *culprit = sighting->incident->lead->pull;
        const Commit *fix = culprit->outcome.resolved_by;
        part = fix ? phrase_commit(culprit, fix) : g_strdup("a later commit");
        return g_strdup_printf("%s did not fix it.", part);
    }
    case FINDING_PASSED_NEXT:
        part = count > 1 ? g_strdup_printf("%d builders passed their", count)
                         : g_strdup_printf("%s passed its", *text ? text : "the builder");
        return g_strdup_printf(
            "%s next build with no revert or fix seen in between, which points to a flake.", part);
    default:
        return fill_sentence(finding, sighting);
    }
}

/* Returns `sentence`. A name or a SHA at its start keeps its case. */
static char *capitalise(char *sentence, const Finding *finding)
{
    gboolean begins_with_name = *finding->text && g_str_has_prefix(sentence, finding->text);
    gboolean begins_with_sha = strspn(sentence, "0123456789abcdef") > strlen("added");
    if (!begins_with_name && !begins_with_sha)
        *sentence = g_ascii_toupper(*sentence);
    return sentence;
}

char *reason_of_inherited(const Incident *incident)
{
    if (!incident->culprit)
        return g_strdup("Inherited: it was broken before this PR was merged.");
    g_autofree char *culprit = phrase_pull(incident->culprit);
    return g_strdup_printf("Inherited: this is the breakage that came with %s.", culprit);
}

static char *describe_flake(const Incident *flake, GTimeZone *zone)
{
    const Extent *extent = &flake->extent;
    const char *by = NULL;
    EACH (const Note, note, flake->notes)
        if (note->action == NOTE_FLAKE)
            by = note->by;
    if (by && extent->reports <= 2)
        return g_strdup_printf("Recurring: %s says that it is a flake.", by);
    g_autofree char *prs = phrase_count(extent->prs->len, "PR");
    g_autofree char *authors = phrase_count(extent->authors, "author");
    g_autofree char *hits = extent->batches
                                ? g_strdup_printf("%d builds of different commits", extent->reports)
                                : g_strconcat(prs, " by ", authors, NULL);
    g_autofree char *since = moment_format(extent->since, zone, "%-d %b");
    return g_strdup_printf("Recurring: the same failure hit %s since %s.", hits, since);
}

/* A whole sentence, or one that ends in ": " for the first finding to complete. */
static char *describe_verdict(const Sighting *sighting, GTimeZone *zone)
{
    const Incident *incident = sighting->incident;
    switch (sighting->verdict) {
    case VERDICT_LIKELY:
        return incident->culprit ? g_strdup_printf("Likely this %s: ", noun_of(incident->culprit))
                                 : g_strdup("Likely one of the blamed commits: ");
    case VERDICT_UNCLEAR:
        return g_strdup("Unclear: ");
    case VERDICT_INHERITED:
        return reason_of_inherited(incident);
    case VERDICT_RECURRING:
        return describe_flake(incident, zone);
    default: {
        g_autofree char *workers = phrase_workers(incident->extent.workers);
        return g_strdup_printf("The machine, not the code: the log shows a fault of %s.", workers);
    }
    }
}

/* `is_further_cause` says that the reader sees another cause of the same builds. */
static char *reason_of(const Sighting *sighting, gboolean is_further_cause, GTimeZone *zone)
{
    g_autofree char *verdict = describe_verdict(sighting, zone);
    GString *out = g_string_new(verdict);
    EACH (const Finding, finding, sighting->findings) {
        if (finding->is_detail)
            continue;
        g_autofree char *sentence = sentence_of(finding, sighting, is_further_cause);
        if (g_str_has_suffix(out->str, ": "))
            g_string_append(out, sentence);
        else
            g_string_append_printf(out, " %s", capitalise(sentence, finding));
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
    if (failure->verdict != failure->sighting->verdict)
        return reason_of_inherited(failure_incident(failure));
    return reason_of(failure->sighting,
                     !g_str_equal(failure->sighting->cause->id, failure->cause->id), zone);
}

char *reason_of_sighting(const Sighting *sighting, GTimeZone *zone)
{
    return reason_of(sighting, FALSE, zone);
}

GPtrArray *reason_list(const Incident *incident, gboolean (*is_wanted)(FindingType type))
{
    GPtrArray *lines = list_new(g_free);
    if (!incident_is_breakage(incident))
        return lines;
    const Sighting *sighting = incident->lead;
    EACH (const Finding, finding, sighting->findings) {
        /* A wide failure says that its builders agree. */
        if (is_wanted(finding->type) && (finding->type != FINDING_BUILDERS_AGREE ||
                                         !finding_find(sighting->findings, FINDING_WIDE)))
            g_ptr_array_add(lines, capitalise(sentence_of(finding, sighting, FALSE), finding));
    }
    return lines;
}
