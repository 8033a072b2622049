#include "job/refresh.h"

#include "base/error.h"
#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "buildbot/roster.h"
#include "job/interview.h"

#include <string.h>

#define MAX_FAILURES_IN_A_ROW 3
#define LONGEST_PAUSE DAY
#define SERVER_DIGITS 16

/* One run's dealings with Buildbot. */
typedef struct {
    const Job *job;
    GPtrArray *questions; /* Question *: all that were open at the start */
    char *server;         /* names the settings: a pause ends when the operator mends them */
    Pause pause;          /* the one in force; else of no length */
    GError *trouble;      /* Buildbot's first in this run */
} Round;

static void round_clear(Round *round)
{
    g_clear_pointer(&round->questions, g_ptr_array_unref);
    g_free(round->server);
    questions_pause_clear(&round->pause);
    g_clear_error(&round->trouble);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

static void start_pause(Round *round, const Api *api)
{
    questions_pause_clear(&round->pause);
    round->pause = (Pause){round->job->now, CLAMP(api->stay_away, AGENDA_INTERVAL, LONGEST_PAUSE),
                           g_strdup(api->problem)};
}

static gboolean has_failed_before(const Errand *errand)
{
    EACH (const Question, question, errand->questions)
        if (question->state == QUESTION_FAILED)
            return TRUE;
    return FALSE;
}

static gboolean run_errands(Round *round, Interview *interview, const GPtrArray *errands,
                            GError **error)
{
    const Api *api = interview->api;
    int failures = 0;
    EACH (const Errand, errand, errands) {
        if (!api_has_budget(api) || round->pause.length)
            break;
        progress_update("asking Buildbot", interview->errands, errands->len);
        /* A few questions that always fail are no sign that Buildbot is down. */
        gboolean is_retry = has_failed_before(errand), is_first = interview->errands == 0;
        int requests = api->requests;
        g_autoptr(GError) trouble = NULL;
        if (!interview_run(interview, errand, &trouble, error))
            return FALSE;
        if (trouble && api->over_budget && !is_first)
            break;
        if (trouble)
            failures += !is_retry;
        else if (api->requests > requests)
            failures = 0;
        error_keep_first(&round->trouble, g_steal_pointer(&trouble));
        if (api->stay_away >= 0 || failures == MAX_FAILURES_IN_A_ROW)
            start_pause(round, api);
    }
    return TRUE;
}

static gboolean ask(Round *round, const GPtrArray *errands, GError **error)
{
    g_autoptr(Api) api = api_new(round->job->config, error);
    if (!api)
        return FALSE;
    g_autoptr(GHashTable) roster = roster_fetch(api, &round->trouble);
    if (!roster) {
        start_pause(round, api);
        return TRUE;
    }
    Interview interview = {round->job, api, roster, 0};
    gboolean stored = run_errands(round, &interview, errands, error);
    progress_end();
    g_message("made %d request%s to Buildbot", api->requests, text_plural(api->requests));
    return stored;
}

/* Notes why each question that is still due was left, so that editions can say so. */
static void note_left_over(const Round *round, gboolean has_asked)
{
    const char *problem = round->pause.length ? round->pause.problem : API_OVER_BUDGET;
    EACH (Question, question, round->questions) {
        if (!agenda_is_due(question, round->job->now) || (question->problem && !has_asked))
            continue;
        question->skips += !round->pause.length;
        if (question->state != QUESTION_FAILED)
            text_replace(&question->problem, g_strdup(problem));
        questions_save(round->job->store, question);
    }
}

static char *server_name(const Config *config)
{
    g_autofree char *settings =
        g_strconcat(config->buildbot.url, " ", config->buildbot.ca_file, NULL);
    return text_hash(settings, SERVER_DIGITS);
}

/* Fails only for the store or the config. */
static gboolean hold_round(const Job *job, Round *round, GError **error)
{
    *round = (Round){job, agenda_open_questions(job), server_name(job->config), {0}, NULL};
    Pause *pause = &round->pause;
    *pause = questions_pause(job->store, round->server);
    if (!agenda_is_waiting(pause->since, pause->length, job->now))
        pause->length = 0;
    g_autoptr(GPtrArray) errands = agenda_errands(round->questions, job->now);
    if (!store_check(job->store, error))
        return FALSE;
    if (errands->len == 0)
        return TRUE;

    gboolean may_ask = pause->length == 0;
    if (may_ask && !ask(round, errands, error))
        return FALSE;
    store_begin(job->store);
    note_left_over(round, may_ask);
    if (may_ask)
        questions_put_pause(job->store, round->server, pause->since, pause->length, pause->problem);
    return store_commit(job->store, error);
}

static gboolean is_buildbots_fault(const Question *question)
{
    return question->problem &&
           (question->state == QUESTION_FAILED || strcmp(question->problem, API_OVER_BUDGET) != 0);
}

/* NULL if no answer is overdue. */
static char *describe_gap(const GPtrArray *questions)
{
    g_autoptr(GHashTable) reports = g_hash_table_new(g_int64_hash, g_int64_equal);
    const Question *example = NULL;
    gboolean lacks[] = {[TOPIC_RECOVERY] = FALSE, [TOPIC_LOG] = FALSE};
    EACH (Question, question, questions) {
        if (!question->problem)
            continue;
        g_hash_table_add(reports, &question->serial);
        lacks[question->topic] = TRUE;
        if (!example || (is_buildbots_fault(question) && !is_buildbots_fault(example)))
            example = question;
    }
    if (!example)
        return NULL;
    guint count = g_hash_table_size(reports);
    return g_strdup_printf(
        "Buildbot has not told us about %u recent failed build%s (%s), so %s%s%s.", count,
        text_plural(count), example->problem,
        lacks[TOPIC_RECOVERY] ? "whether builders are green again may be missing or out of date"
                              : "",
        lacks[TOPIC_RECOVERY] && lacks[TOPIC_LOG] ? ", and " : "",
        lacks[TOPIC_LOG] ? "causes that only the full log shows are missing" : "");
}

gboolean refresh_if_configured(const Job *job, GError **error)
{
    if (!job->config->buildbot.url)
        return TRUE;
    g_auto(Round) round = {0};
    gboolean stored = hold_round(job, &round, error);
    if (round.trouble)
        g_warning("%s", round.trouble->message);
    return stored;
}

/* When the first question that Buildbot failed is asked again; 0 if there is none. */
static gint64 next_retry(const Round *round)
{
    gint64 first = 0;
    EACH (const Question, question, round->questions) {
        if (!is_buildbots_fault(question))
            continue;
        gint64 due = agenda_is_due(question, round->job->now) ? round->job->now
                                                              : question->asked + AGENDA_INTERVAL;
        first = first ? MIN(first, due) : due;
    }
    return first && round->pause.length ? MAX(first, round->pause.since + round->pause.length)
                                        : first;
}

gboolean refresh_reports(const Job *job, GError **error)
{
    g_auto(Round) round = {0};
    if (!hold_round(job, &round, error))
        return FALSE;
    g_autofree char *gap = describe_gap(round.questions);
    gint64 retry = next_retry(&round);
    if (round.trouble)
        g_warning("%s", round.trouble->message);
    if (gap && !retry)
        g_warning("%s Run it again, or raise max_requests or max_time in [buildbot].", gap);
    if (!retry)
        return TRUE;
    g_autofree char *time = moment_iso(retry);
    gboolean denied = g_error_matches(round.trouble, BOTDIGEST_ERROR, ERROR_DENIED);
    return error_set(error, denied ? ERROR_DENIED : ERROR_TEMPORARY,
                     "%s It will be asked again from %s.", gap, time);
}

void refresh_list_gaps(const Job *job, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) questions = job->config->buildbot.url ? agenda_open_questions(job) : NULL;
    char *gap = questions ? describe_gap(questions) : NULL;
    if (gap)
        g_ptr_array_add(warnings, gap);
}

char *refresh_check(const Config *config, GError **error)
{
    g_autoptr(Api) api = api_new(config, error);
    g_autoptr(GError) trouble = NULL;
    g_autoptr(GHashTable) roster = api ? roster_fetch(api, &trouble) : NULL;
    if (trouble)
        error_set(error, trouble->code == ERROR_DENIED ? ERROR_DENIED : ERROR_TEMPORARY, "%s",
                  trouble->message);
    if (!roster)
        return NULL;
    guint count = g_hash_table_size(roster);
    return g_strdup_printf("%s has %u builder%s", api->pages, count, text_plural(count));
}
