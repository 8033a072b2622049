#include "judge_rig.h"

#include "base/list.h"
#include "base/text.h"
#include "judge/flake_end.h"
#include "judge/judgement.h"
#include "judge/pull_summary.h"
#include "judge/reasoning.h"
#include "judge/relevance.h"
#include "judge/resolution.h"
#include "mail/intent.h"
#include "model/llvm_tree.h"

#include <string.h>

#define REPOSITORY "llvm/llvm-project"
#define HOUR_ZERO 1772496000 /* 3 March 2026 */

const Cause failed_test = {.id = "test",
                           .kind = KIND_TEST,
                           .summary = "CHECK not found",
                           .test = "LLVM :: CodeGen/sink-merge.ll",
                           .test_file = TEST_FILE};

struct Rig {
    Evidence evidence; /* first, so that the two convert */
    const Event *events;
    GPtrArray *commits;    /* Commit *, by time */
    GHashTable *by_number; /* an event's number to its Commit */
    GPtrArray *branch;     /* BranchCommit *, like `commits` */
    GPtrArray *reports;    /* Report *, by time */
    GHashTable *pulls;     /* a Pull for each number */
    GPtrArray *judgements; /* Judgement *, one for each cause */
    GPtrArray *answers;    /* the lists that the judge has borrowed */
    GStringChunk *strings;
};

static Rig *rig_of(Evidence *evidence)
{
    return (Rig *)(void *)evidence;
}

static GPtrArray *new_answer(Rig *rig, GDestroyNotify free_item)
{
    GPtrArray *answer = list_new(free_item);
    g_ptr_array_add(rig->answers, answer);
    return answer;
}

/* From events to records */

static gint64 time_of(double hour)
{
    return HOUR_ZERO + (gint64)(hour * HOUR);
}

static char *author_of(const Event *event, int number)
{
    return event->author ? g_strdup(event->author) : g_strdup_printf("Author %d", number);
}

static Commit *commit_of(const Rig *rig, int number)
{
    return g_hash_table_lookup(rig->by_number, GINT_TO_POINTER(number));
}

static int number_of(const Commit *commit)
{
    return (int)g_ascii_strtoll(commit->sha + strlen("abc"), NULL, 10);
}

static void add_commit(Rig *rig, const Event *event, int number)
{
    g_assert_true(number >= 100 && number <= 999 && !commit_of(rig, number));
    Commit *commit = commit_new();
    commit->sha = g_strdup_printf("abc%d%s", number, "ffffffffffffffffffffffffffffffffff");
    commit->pr = event->type == EVENT_MERGE ? number : 0;
    commit->time = time_of(event->hour);
    commit->author = author_of(event, number);
    commit->title = event->title ? g_strdup(event->title) : g_strdup_printf("Change %d", number);
    commit->message = g_strdup(event->message ? event->message : "");
    g_autofree char *own_file = g_strdup_printf("llvm/lib/Other/File%d.cpp", number);
    g_ptr_array_extend_and_steal(commit->files,
                                 list_split(event->files ? event->files : own_file, " "));
    commit->intent = intent_parse(commit->title, commit->message, REPOSITORY);
    g_ptr_array_add(rig->commits, commit);
    g_hash_table_insert(rig->by_number, GINT_TO_POINTER(number), commit);
}

static int compare_commits(gconstpointer a, gconstpointer b)
{
    const Commit *first = a, *second = b;
    int order = COMPARE(first->time, second->time);
    return order ? order : strcmp(first->sha, second->sha);
}

static void add_to_branch(Rig *rig, Commit *commit)
{
    commit->position = rig->branch->len + 2; /* the first needs a base above 0 */
    EACH (const char, target, commit->intent.body_targets)
        EACH (const Commit, other, rig->commits)
            commit->reverts_stored_commit |=
                commit->intent.action == ACTION_REVERT && g_str_has_prefix(other->sha, target);
    BranchCommit on_branch = {commit->position, commit->sha, commit->pr, commit->time, NULL,
                              commit->files,    TRUE};
    g_ptr_array_add(rig->branch, g_memdup2(&on_branch, sizeof on_branch));
}

static gint64 position_of(const Rig *rig, int number)
{
    return number ? commit_of(rig, number)->position : 0;
}

static void add_cause(Rig *rig, Report *report, const Cause *cause)
{
    Cause *copy = g_memdup2(cause, sizeof *cause);
    copy->excerpt = new_answer(rig, NULL);
    g_ptr_array_add(report->causes, copy);
}

static void add_episode(const Rig *rig, Report *report, const Event *event, const Cause *cause)
{
    Episode *episode = report_episode_new(cause->id);
    g_ptr_array_add(report->episodes, episode);
    if (event->green != 0)
        episode->recovery = (Recovery){RECOVERY_GREEN, NULL, time_of(event->green), event->at_once};
    episode->green_position = position_of(rig, event->green_with);
    episode->base = event->first ? position_of(rig, event->first) - 1 : 0;
    episode->other_checkout = g_strdup(event->other_checkout);
    if (event->repeats && cause == report_main_cause(report)) {
        episode->repeats = event->repeats;
        episode->last_position = position_of(rig, event->until ? event->until : event->number);
    }
    EACH (BranchCommit, commit, rig->branch)
        if (episode->base && commit->position > episode->base &&
            commit->position <= report->position)
            g_ptr_array_add(episode->commits, commit);
}

static void add_report(Rig *rig, const Event *event)
{
    Report *report = report_new();
    report->serial = rig->reports->len + 1;
    report->master = g_strdup("ci.example.org/");
    report->builder = g_strdup(event->builder);
    report->worker = g_strdup(event->worker);
    report->number = event->build ? event->build : event->number ? event->number : 1;
    report->url = g_strdup_printf("https://ci.example.org/#/builders/%s/builds/%d", event->builder,
                                  (int)report->number);
    report->build_key = commit_build_key(report->url);
    report->time = time_of(event->hour);
    report->pr = event->type == EVENT_REPORT ? event->number : 0;
    report->from_list = report->pr != 0;
    g_ptr_array_set_free_func(report->causes, g_free);
    add_cause(rig, report, event->cause ? event->cause : &failed_test);
    if (event->also)
        add_cause(rig, report, event->also);
    if (event->type == EVENT_BATCH || event->repeats || event->green_with || event->first)
        report->position = position_of(rig, event->number);
    EACH (const Cause, cause, report->causes)
        add_episode(rig, report, event, cause);
    report_insert(rig->reports, report);
}

/* PRs */

/* Adds the commits that mention a change, as the store would find them. */
static void add_mentioners(const Rig *rig, Pull *pull, int pr, const Commit *change,
                           const char *title_key, gboolean only_undoing)
{
    g_autoptr(GPtrArray) keys = commit_keys(pr, change ? change->sha : NULL, title_key);
    EACH (Commit, commit, rig->commits) {
        g_autoptr(GPtrArray) mentioned = commit_mentioned_keys(commit);
        gboolean mentions = pull->related->len && change && !only_undoing &&
                            g_str_equal(commit->title, pull->title);
        EACH (const char, key, keys)
            mentions |= list_has_string(mentioned, key);
        if (mentions && commit != pull->commit && (!only_undoing || commit_is_undoing(commit)) &&
            !g_ptr_array_find(pull->related, commit, NULL))
            g_ptr_array_add(pull->related, commit);
    }
}

static void add_outcome(const Rig *rig, Pull *pull)
{
    add_mentioners(rig, pull, pull->number, pull->commit, pull->intent.title_key, FALSE);
    for (guint i = 0; i < pull->related->len; i++) {
        const Commit *commit = pull->related->pdata[i];
        add_mentioners(rig, pull, commit->pr, commit, commit->intent.title_key,
                       commit->intent.action != ACTION_REVERT);
    }
    list_sort(pull->related, compare_commits);
    pull_outcome_clear(&pull->outcome);
    pull->outcome = resolution_decide(pull);
}

static PullRecords records_of(const Rig *rig, int number)
{
    PullRecords records = {number, .facts = list_new(pull_facts_free),
                           .reply_to = list_new(person_free)};
    for (const Event *event = rig->events; event->type; event++) {
        g_autofree char *author = author_of(event, number);
        if (event->number == number && event->type == EVENT_OPEN) {
            PullFacts *facts = pull_facts_new(number, ORIGIN_CREATED);
            facts->author = person_new(author, NULL, NULL);
            g_ptr_array_extend_and_steal(facts->files, list_split(event->files, " "));
            g_ptr_array_add(records.facts, facts);
        } else if (event->number == number && event->type == EVENT_REPORT) {
            g_ptr_array_add(records.reply_to, person_new(author, NULL, NULL));
            text_replace(&records.title, g_strdup(event->title));
            gint64 time = time_of(event->hour);
            records.first_report = records.first_report ? MIN(records.first_report, time) : time;
        }
    }
    return records;
}

const Pull *rig_pull(Rig *rig, int number)
{
    Pull *pull = g_hash_table_lookup(rig->pulls, GINT_TO_POINTER(number));
    if (pull)
        return pull;
    Commit *merge = commit_of(rig, number);
    g_auto(PullRecords) records = records_of(rig, number);
    g_autoptr(GPtrArray) numbered = g_ptr_array_new();
    if (merge) {
        g_ptr_array_add(numbered, merge);
        records.number = merge->pr;
        text_replace(&records.title, g_strdup(merge->title));
    }
    pull = number ? pull_summary_new(&records, numbered, REPOSITORY) : pull_new(0);
    pull->author_key = g_strdup(pull->author->name);
    g_hash_table_insert(rig->pulls, GINT_TO_POINTER(number), pull);
    if (number)
        add_outcome(rig, pull);
    return pull;
}

/* The judge's questions */

static const Pull *pull_of_report(Evidence *evidence, const Report *report)
{
    return rig_pull(rig_of(evidence), report->pr);
}

static const Commit *whole_commit(const Rig *rig, const BranchCommit *commit)
{
    return rig->commits->pdata[commit->position - 2];
}

static const Pull *pull_of_commit(Evidence *evidence, G_GNUC_UNUSED const Report *report,
                                  const BranchCommit *commit)
{
    return rig_pull(rig_of(evidence), number_of(whole_commit(rig_of(evidence), commit)));
}

static const GPtrArray *reports_on_pull(Evidence *evidence, const Pull *pull)
{
    GPtrArray *reports = new_answer(rig_of(evidence), NULL);
    EACH (Report, report, rig_of(evidence)->reports)
        if (pull->number && report->pr == pull->number)
            g_ptr_array_add(reports, report);
    return reports;
}

/* The judge checks each of these itself, so it gets all. */
static const GPtrArray *follow_ups(Evidence *evidence, G_GNUC_UNUSED const Report *report,
                                   G_GNUC_UNUSED gboolean and_repairs)
{
    return rig_of(evidence)->commits;
}

static const GPtrArray *mentioners(Evidence *evidence, G_GNUC_UNUSED const Report *report,
                                   G_GNUC_UNUSED const Commit *commit)
{
    return rig_of(evidence)->commits;
}

static const GPtrArray *commits_until_pass(Evidence *evidence, const Report *report, gint64 since)
{
    GPtrArray *commits = new_answer(rig_of(evidence), NULL);
    EACH (Commit, commit, rig_of(evidence)->commits)
        if (commit->time >= since && commit->time <= report_recovery(report, NULL)->time)
            g_ptr_array_add(commits, commit);
    return commits;
}

static const GPtrArray *crashes_of_test(Evidence *evidence, G_GNUC_UNUSED const Sighting *sighting,
                                        G_GNUC_UNUSED gint64 since, G_GNUC_UNUSED gint64 until)
{
    return rig_of(evidence)->reports;
}

/* `path` is a test or a folder of tests. */
static gboolean changes_tests(const Commit *commit, const char *path)
{
    EACH (const char, file, commit->files)
        if (path && llvm_below_tests(file) && g_str_has_prefix(llvm_below_tests(file), path))
            return TRUE;
    return FALSE;
}

/* Scores by the commits before `until`. */
static Relation *score(Rig *rig, const Commit *commit, const Cause *cause, gint64 until)
{
    g_autoptr(FailureTerms) failure = terms_of_failure(cause, rig->strings);
    g_autofree char *folder = failure->test ? g_path_get_dirname(failure->test) : NULL;
    g_autoptr(GPtrArray) recent = list_new(terms_change_free);
    g_autoptr(GPtrArray) with_test = g_ptr_array_new(), with_folder = g_ptr_array_new();
    EACH (const Commit, earlier, rig->commits) {
        if (earlier->time >= until)
            break;
        g_ptr_array_insert(recent, 0, terms_of_change(earlier, rig->strings));
        if (changes_tests(earlier, failure->test))
            g_ptr_array_insert(with_test, 0, recent->pdata[0]);
        if (changes_tests(earlier, folder))
            g_ptr_array_insert(with_folder, 0, recent->pdata[0]);
    }
    g_autoptr(Scorer) scorer =
        relevance_scorer_new(cause, failure, &(CommitHistory){recent, with_test, with_folder});
    ChangeTerms *terms = terms_of_change(commit, rig->strings);
    Relation *relation = relevance_score(scorer, commit, terms);
    terms_change_free(terms);
    g_ptr_array_add(new_answer(rig, (GDestroyNotify)relation_free), relation);
    return relation;
}

static const Relation *relation(Evidence *evidence, const Sighting *sighting)
{
    const Pull *pull = sighting->pull;
    Commit known = {.time = sighting->first, .title = "", .message = "", .files = pull->files};
    const Commit *commit = pull->commit ? pull->commit : &known;
    return score(rig_of(evidence), commit, sighting->cause, commit->time);
}

static int compare_ranked(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const RankedCommit *)b)->relation->score,
                   ((const RankedCommit *)a)->relation->score);
}

static const GPtrArray *ranking(Evidence *evidence, const Sighting *sighting)
{
    Rig *rig = rig_of(evidence);
    GPtrArray *ranked = new_answer(rig, g_free);
    const BranchCommit *first = sighting->candidates->pdata[0];
    EACH (const BranchCommit, commit, sighting->candidates) {
        RankedCommit one = {commit,
                            score(rig, whole_commit(rig, commit), sighting->cause, first->time)};
        g_ptr_array_add(ranked, g_memdup2(&one, sizeof one));
    }
    list_sort(ranked, compare_ranked);
    return ranked;
}

/* Judging */

/* Counts the votes as the store does. */
static GArray *find_flake_ends(Rig *rig, const char *id, const GPtrArray *reports)
{
    g_autoptr(GArray) votes = g_array_new(FALSE, FALSE, sizeof(FlakeEnd));
    EACH (const Report, report, reports) {
        g_autoptr(GArray) own =
            flake_end_votes(&rig->evidence, report, report_cause(report, id), rig->commits);
        g_array_append_vals(votes, own->data, own->len);
    }
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(FlakeEnd));
    EACH (const Commit, commit, rig->commits) {
        const FlakeEnd *best = NULL;
        for (guint i = 0; i < votes->len; i++) {
            const FlakeEnd *vote = &g_array_index(votes, FlakeEnd, i);
            if (vote->sha == commit->sha && (!best || vote->state < best->state))
                best = vote;
        }
        if (best && best->state != STATE_OPEN)
            g_array_append_vals(ends, best, 1);
    }
    return ends;
}

static void judge_cause(Rig *rig, const char *id)
{
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    EACH (Report, report, rig->reports)
        if (report_cause(report, id))
            g_ptr_array_add(reports, report);
    g_autoptr(GArray) ends = find_flake_ends(rig, id, reports);
    Judgement judgement = judgement_of(&rig->evidence, id, reports, ends);
    EACH (Sighting, sighting, judgement.sightings)
        reasoning_add_findings(&rig->evidence, judgement.sightings, sighting);
    g_ptr_array_add(rig->judgements, g_memdup2(&judgement, sizeof judgement));
}

static void judgement_free(Judgement *judgement)
{
    judgement_clear(judgement);
    g_free(judgement);
}

Rig *rig_new(const Event *events)
{
    Rig *rig = g_new(Rig, 1);
    *rig = (Rig){{NULL, pull_of_report, pull_of_commit, NULL, reports_on_pull, follow_ups,
                  commits_until_pass, crashes_of_test, relation, ranking, mentioners},
                 events,
                 .commits = list_new(commit_free),
                 .by_number = g_hash_table_new(NULL, NULL),
                 .branch = list_new(g_free),
                 .reports = list_new(report_free),
                 .pulls = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)pull_free),
                 .judgements = list_new(judgement_free),
                 .answers = list_new(g_ptr_array_unref),
                 .strings = g_string_chunk_new(1024)};
    for (const Event *event = rig->events; event->type; event++) {
        for (int i = 0; event->type <= EVENT_PUSH && i <= event->copies; i++)
            add_commit(rig, event, event->number + i);
    }
    list_sort(rig->commits, compare_commits);
    EACH (Commit, commit, rig->commits)
        add_to_branch(rig, commit);
    for (const Event *event = rig->events; event->type; event++) {
        if (event->type == EVENT_REPORT || event->type == EVENT_BATCH)
            add_report(rig, event);
    }
    rig->evidence.no_pull = rig_pull(rig, 0);
    g_autoptr(GPtrArray) ids = list_new(g_free);
    EACH (const Report, report, rig->reports)
        EACH (const Cause, cause, report->causes)
            list_add_string_once(ids, cause->id);
    EACH (const char, id, ids)
        judge_cause(rig, id);
    return rig;
}

void rig_free(Rig *rig)
{
    g_hash_table_unref(rig->pulls);
    g_hash_table_unref(rig->by_number);
    GPtrArray *lists[] = {rig->judgements, rig->answers, rig->reports, rig->branch, rig->commits};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_string_chunk_free(rig->strings);
    g_free(rig);
}

const GPtrArray *rig_judgements(const Rig *rig)
{
    return rig->judgements;
}

const GPtrArray *rig_reports(const Rig *rig)
{
    return rig->reports;
}
