#include "incidents/stored_evidence.h"

#include "base/list.h"
#include "base/text.h"
#include "incidents/pull_update.h"
#include "store/commits.h"
#include "store/incidents.h"
#include "store/reports.h"

#include <stdlib.h>

#define QUESTION_DIGITS 24

typedef struct {
    Evidence evidence; /* first, so that the two convert */
    Records *records;
    SuspectScorer *scorer;
    const char *cause;
    GHashTable *on_pull;       /* a Pull to its reports */
    GHashTable *follow_ups[2]; /* a Report to its commits, without and with the repairs */
    GHashTable *asked;         /* the set of the reports whose PR has been asked for */
    GPtrArray *answers;        /* the lists that the judge has borrowed */
} StoredEvidence;

static StoredEvidence *stored_of(Evidence *evidence)
{
    return (StoredEvidence *)(void *)evidence;
}

static Dependent dependent_of(const StoredEvidence *stored, const Report *report)
{
    return (Dependent){DIRTY_CAUSE, stored->cause, report->time};
}

static GPtrArray *keep(StoredEvidence *stored, GPtrArray *answer)
{
    g_ptr_array_add(stored->answers, answer);
    return answer;
}

static const Pull *read_pull(StoredEvidence *stored, const Report *report, const char *name)
{
    Dependent dependent = dependent_of(stored, report);
    if (*name)
        dirty_depend(stored->records->store, &dependent, KEY_PULL, name);
    return pull_get(stored->records, name);
}

static const Pull *pull_of_report(Evidence *evidence, const Report *report)
{
    StoredEvidence *stored = stored_of(evidence);
    g_autofree char *name = pull_name_of(report->repository, report->pr);
    return g_hash_table_add(stored->asked, (gpointer)report) ? read_pull(stored, report, name)
                                                             : pull_get(stored->records, name);
}

static const Pull *pull_of_number(Evidence *evidence, const Report *report, int number)
{
    g_autofree char *name = pull_name_of(NULL, number);
    return read_pull(stored_of(evidence), report, name);
}

static const Pull *pull_of_commit(Evidence *evidence, const Report *report,
                                  const BranchCommit *commit)
{
    const Pull *pull = pull_of_number(evidence, report, commit->pr);
    return pull->commit && g_str_equal(pull->commit->sha, commit->sha)
               ? pull
               : read_pull(stored_of(evidence), report, commit->sha);
}

/* A change to any of them marks the PR, and with it those who asked for that. */
static const GPtrArray *reports_of_pull(Evidence *evidence, const Pull *pull)
{
    StoredEvidence *stored = stored_of(evidence);
    GPtrArray *reports = g_hash_table_lookup(stored->on_pull, pull);
    if (!reports) {
        Records *records = stored->records;
        reports = keep(stored,
                       records_reports(records, reports_on_pull(records->store, pull->repository,
                                                                pull->number ? pull->number : -1)));
        g_hash_table_insert(stored->on_pull, (gpointer)pull, reports);
    }
    return reports;
}

static void add_file_keys(GPtrArray *keys, const char *file, gint64 time)
{
    for (gint64 day = -1; file && day <= 1; day++)
        g_ptr_array_add(keys, commit_file_key(file, time + day * DAY));
}

static const GPtrArray *follow_ups(Evidence *evidence, const Report *report, gboolean and_repairs)
{
    StoredEvidence *stored = stored_of(evidence);
    GPtrArray *found = g_hash_table_lookup(stored->follow_ups[and_repairs], report);
    if (found)
        return found;
    if (report->branch) /* only the commits of the project's branch are stored */
        return keep(stored, g_ptr_array_new());
    GPtrArray *keys = list_new(g_free);
    list_add_string_once(keys, report->build_key);
    if (and_repairs) {
        EACH (const Cause, cause, report->causes) {
            add_file_keys(keys, cause->file, report->time);
            if (g_strcmp0(cause->test_file, cause->file) != 0)
                add_file_keys(keys, cause->test_file, report->time);
            if (cause->test_file)
                g_ptr_array_add(keys, commit_removal_key(cause->test_file));
        }
    }
    Dependent dependent = dependent_of(stored, report);
    CommitSearch search = {stored->records, &dependent, keep(stored, g_ptr_array_new()), NULL};
    records_add_mentioners(&search, keys, report->time);
    records_finish_search(&search);
    g_hash_table_insert(stored->follow_ups[and_repairs], (gpointer)report, search.found);
    return search.found;
}

static const GPtrArray *mentioners(Evidence *evidence, const Report *report, const Commit *commit)
{
    StoredEvidence *stored = stored_of(evidence);
    Dependent dependent = dependent_of(stored, report);
    CommitSearch search = {stored->records, &dependent, keep(stored, g_ptr_array_new()), commit};
    records_add_mentioners(&search, commit_keys(commit->pr, commit->sha, NULL), commit->time);
    records_finish_search(&search);
    return search.found;
}

static const GPtrArray *commits_until_pass(Evidence *evidence, const Report *report, gint64 since)
{
    StoredEvidence *stored = stored_of(evidence);
    Store *store = stored->records->store;
    Dependent dependent = dependent_of(stored, report);
    gint64 until = report_recovery(report, stored->cause)->time;
    dirty_depend_on_span(store, &dependent, KEY_COMMITS, NULL, since, until);
    return keep(stored, records_commits(stored->records, commits_between(store, since, until)));
}

static const GPtrArray *crashes_of_test(Evidence *evidence, const Sighting *sighting, gint64 since,
                                        gint64 until)
{
    StoredEvidence *stored = stored_of(evidence);
    Store *store = stored->records->store;
    Dependent dependent = dependent_of(stored, sighting->reports->pdata[0]);
    dirty_depend_on_span(store, &dependent, KEY_CRASHES, sighting->cause->test, since, until);
    GPtrArray *reports = keep(
        stored, records_reports(stored->records,
                                reports_of_other_crashes(store, sighting->cause, since, until)));
    /* The judge asks for their PRs, and those bear on this sighting. */
    EACH (const Report, report, reports) {
        g_autofree char *name = pull_name_of(report->repository, report->pr);
        read_pull(stored, sighting->reports->pdata[0], name);
    }
    return reports;
}

static void ranked_free(RankedCommit *ranked)
{
    relation_free(ranked->relation);
    g_free(ranked);
}

/* The changes whose relation to a sighting's cause is wanted. */
typedef struct {
    const Sighting *sighting;
    GString *text;        /* all that tells them from other changes */
    const Commit *alone;  /* the only one; or else NULL, and they are the candidates */
    gint64 history_until; /* the commits before this are the evidence */
    gint64 last;          /* the time of the last change */
} Question;

/* Each line has the index of a change and its relation. */
static char *work_out(const StoredEvidence *stored, const Question *question)
{
    const Sighting *sighting = question->sighting;
    g_autoptr(GPtrArray) commits = list_new(question->alone ? NULL : commit_free);
    if (question->alone)
        g_ptr_array_add(commits, (gpointer)question->alone);
    for (guint i = 0; !question->alone && i < sighting->candidates->len; i++) {
        const BranchCommit *candidate = sighting->candidates->pdata[i];
        Commit *commit = commits_get(stored->records->store, candidate->sha);
        if (commit)
            g_ptr_array_add(commits, commit);
    }
    g_autoptr(GPtrArray) ranking =
        scorer_rank(stored->scorer, commits, sighting->cause, question->history_until);
    GString *answer = g_string_new(NULL);
    for (guint i = 0; i < ranking->len; i++) {
        const Scored *scored = ranking->pdata[i];
        g_autofree char *relation = relation_to_text(scored->relation);
        if (i < SIGHTING_SUSPECTS || scored->relation->stands_out)
            g_string_append_printf(answer, "%u %s\n", scored->index, relation);
    }
    return g_string_free(answer, FALSE);
}

/* Returns RankedCommit *, whose `commit` is NULL for a change that is asked about alone. */
static const GPtrArray *ask(StoredEvidence *stored, const Question *question)
{
    Store *store = stored->records->store;
    const Sighting *sighting = question->sighting;
    const Report *report = sighting->reports->pdata[0];
    Dependent dependent = dependent_of(stored, report);
    dirty_depend_on_span(store, &dependent, KEY_COMMITS, NULL, 0, question->last);
    g_autofree char *key =
        text_hash(g_string_append(question->text, stored->cause)->str, QUESTION_DIGITS);
    g_autofree char *answer = incidents_score(store, report->serial, key);
    if (!answer) {
        answer = work_out(stored, question);
        incidents_put_score(store, report->serial, key, question->last, answer);
    }
    GPtrArray *ranking = keep(stored, list_new(ranked_free));
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        char *rest = NULL;
        guint index = (guint)strtoul(*line, &rest, 10);
        RankedCommit ranked = {NULL, relation_from_text(rest)};
        if (!question->alone)
            ranked.commit = sighting->candidates->pdata[MIN(index, sighting->candidates->len - 1)];
        g_ptr_array_add(ranking, g_memdup2(&ranked, sizeof ranked));
    }
    return ranking;
}

/* A PR whose merge was not seen is judged by what is known of it, as of its report. */
static const Relation *relation(Evidence *evidence, const Sighting *sighting)
{
    const Pull *pull = sighting->pull;
    Commit known = {.time = sighting->first,
                    .author = pull->author->name,
                    .title = pull->title ? pull->title : "",
                    .message = pull->message ? pull->message : "",
                    .files = pull->files};
    const Commit *commit = pull->commit ? pull->commit : &known;
    g_autofree char *files = list_join(commit->files, "\n");
    g_autoptr(GString) text = g_string_new(commit->author);
    g_string_append_printf(text, "\n%s\n%s\n%s\n%" G_GINT64_FORMAT, commit->title, commit->message,
                           files, commit->time);
    /* The stored commits say nothing about another repository. */
    gint64 until = pull->repository ? 0 : commit->time;
    const GPtrArray *ranking =
        ask(stored_of(evidence), &(Question){sighting, text, commit, until, until});
    static const Relation none;
    return ranking->len ? ((const RankedCommit *)ranking->pdata[0])->relation : &none;
}

static const GPtrArray *ranking(Evidence *evidence, const Sighting *sighting)
{
    const GPtrArray *candidates = sighting->candidates;
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (const BranchCommit, commit, candidates)
        g_string_append(text, commit->sha);
    const BranchCommit *first = candidates->pdata[0],
                       *last = candidates->pdata[candidates->len - 1];
    return ask(stored_of(evidence), &(Question){sighting, text, NULL, first->time, last->time});
}

Evidence *evidence_new(Records *records, SuspectScorer *scorer, const char *cause)
{
    StoredEvidence *stored = g_new(StoredEvidence, 1);
    *stored = (StoredEvidence){
        {pull_get(records, ""), pull_of_report, pull_of_commit, pull_of_number, reports_of_pull,
         follow_ups, commits_until_pass, crashes_of_test, relation, ranking, mentioners},
        records,
        scorer,
        cause,
        .on_pull = g_hash_table_new(NULL, NULL),
        .follow_ups = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
        .asked = g_hash_table_new(NULL, NULL),
        .answers = list_new(g_ptr_array_unref),
    };
    return &stored->evidence;
}

void evidence_free(Evidence *evidence)
{
    StoredEvidence *stored = stored_of(evidence);
    g_hash_table_unref(stored->on_pull);
    g_hash_table_unref(stored->follow_ups[FALSE]);
    g_hash_table_unref(stored->follow_ups[TRUE]);
    g_hash_table_unref(stored->asked);
    g_ptr_array_unref(stored->answers);
    g_free(stored);
}

void evidence_note_report(Evidence *evidence, const Report *report)
{
    StoredEvidence *stored = stored_of(evidence);
    Store *store = stored->records->store;
    Dependent dependent = dependent_of(stored, report);
    EACH (const Person, person, report->blamed) {
        dirty_depend_on_person(store, &dependent, person->name);
        dirty_depend_on_person(store, &dependent, person->address);
    }
    const Episode *episode = report_episode(report, stored->cause);
    const GPtrArray *commits = episode->commits;
    if (!commits->len || !report_is_batch(report))
        return;
    dirty_depend_on_span(store, &dependent, KEY_MENTIONED, NULL, episode->since,
                         ((const BranchCommit *)commits->pdata[commits->len - 1])->time);
}
