#include "job/interview.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/full_log.h"
#include "buildbot/recovery.h"
#include "buildbot/roster.h"
#include "job/analysis.h"
#include "store/mails.h"

static void record(const Interview *interview, Question *question, QuestionState state)
{
    question->state = state;
    question->asked = interview->job->now;
    question->skips = 0;
    text_replace(&question->problem,
                 state == QUESTION_FAILED ? g_strdup(interview->api->problem) : NULL);
    questions_save(interview->job->store, question);
}

static void record_trouble(const Interview *interview, Question *question)
{
    /* What even a whole budget cannot answer must not take the next run's as well. */
    gboolean had_its_chance = !interview->api->over_budget || interview->errands == 0;
    if (had_its_chance && agenda_is_due(question, interview->job->now))
        record(interview, question, QUESTION_FAILED);
}

static gint64 builder_id_for(const Interview *interview, const Question *question)
{
    gint64 id = roster_id(interview->roster, question->builder, question->url);
    if (id < 0)
        g_message("%s no longer leads to builder %s, so nothing is asked about it", question->url,
                  question->builder);
    return id;
}

static gboolean ask_recoveries(const Interview *interview, const GPtrArray *questions,
                               GError **trouble, GError **error)
{
    const Job *job = interview->job;
    g_autoptr(GPtrArray) searches = list_new(recovery_search_free);
    gint64 builder_id = -1;
    EACH (Question, question, questions) {
        gint64 id = builder_id_for(interview, question);
        Search *search = g_new(Search, 1);
        *search = (Search){.question = question, .ended = id < 0};
        g_ptr_array_add(searches, search);
        builder_id = MAX(builder_id, id);
    }
    recovery_find(interview->api, builder_id, searches, job->now, trouble);

    store_begin(job->store);
    EACH (const Search, search, searches) {
        if (search->recovery.state != RECOVERY_UNKNOWN)
            questions_put_recovery(job->store, search->question->serial, &search->recovery);
        if (search->ended)
            record(interview, search->question,
                   search->final ? QUESTION_CLOSED : QUESTION_ANSWERED);
        else
            record_trouble(interview, search->question);
    }
    return store_commit(job->store, error);
}

static gboolean ask_log(const Interview *interview, Question *question, GError **trouble,
                        GError **error)
{
    const Job *job = interview->job;
    gint64 builder_id = builder_id_for(interview, question);
    g_autoptr(Report) report = mails_parse_report(job->store, question->serial);
    g_auto(FullLog) log = {0};
    gboolean can_ask = report && builder_id >= 0;
    gboolean failed = can_ask && !full_log_find(interview->api, builder_id, report, &log, trouble);

    store_begin(job->store);
    if (failed)
        record_trouble(interview, question);
    else
        record(interview, question, can_ask ? QUESTION_CLOSED : QUESTION_ANSWERED);
    if (!failed && log.kept) {
        questions_put_log(job->store, question->serial, log.url, log.kept);
        analysis_store_causes(job, report);
    }
    return store_commit(job->store, error);
}

gboolean interview_run(Interview *interview, const Errand *errand, GError **trouble, GError **error)
{
    Question *first = errand->questions->pdata[0];
    gboolean stored = first->topic == TOPIC_LOG
                          ? ask_log(interview, first, trouble, error)
                          : ask_recoveries(interview, errand->questions, trouble, error);
    interview->errands++;
    return stored;
}
