#include "job/agenda.h"

#include "base/list.h"
#include "buildbot/api.h"

#define CLOCK_CORRECTION (5 * MINUTE) /* a step back that is too small to end a wait */
#define NOT_DUE G_MININT

GPtrArray *agenda_open_questions(const Job *job)
{
    g_autofree char *master = api_master(job->config);
    return questions_open(job->store, master, job->now - AGENDA_RECENT);
}

gboolean agenda_is_waiting(gint64 since, gint64 length, gint64 now)
{
    return length > 0 && now >= since - CLOCK_CORRECTION && now < since + length;
}

gboolean agenda_is_due(const Question *question, gint64 now)
{
    return question->state == QUESTION_NEW ||
           (question->state != QUESTION_CLOSED &&
            !agenda_is_waiting(question->asked, AGENDA_INTERVAL, now));
}

/* A first answer tells most, and a recovery costs least. What failed may well fail again. But each
 * run that passes a question over lifts it by one class, so none waits for ever. */
static int urgency_of(const Question *question)
{
    enum { RETRY, SECOND_LOOK, FIRST_LOG, FIRST_RECOVERY };
    int class = question->state == QUESTION_FAILED     ? RETRY
                : question->state == QUESTION_ANSWERED ? SECOND_LOOK
                : question->topic == TOPIC_LOG         ? FIRST_LOG
                                                       : FIRST_RECOVERY;
    return class + question->skips;
}

static void errand_free(Errand *errand)
{
    g_ptr_array_unref(errand->questions);
    g_free(errand);
}

static int compare_errands(gconstpointer first, gconstpointer second)
{
    const Errand *a = first, *b = second;
    return COMPARE(b->urgency, a->urgency);
}

GPtrArray *agenda_errands(const GPtrArray *questions, gint64 now)
{
    GPtrArray *errands = list_new(errand_free);
    g_autoptr(GHashTable) by_builder = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Question, question, questions) {
        gboolean is_shared = question->topic == TOPIC_RECOVERY;
        Errand *errand = is_shared ? g_hash_table_lookup(by_builder, question->builder) : NULL;
        if (!errand) {
            errand = g_new(Errand, 1);
            *errand = (Errand){g_ptr_array_new(), NOT_DUE};
            g_ptr_array_add(errands, errand);
        }
        if (is_shared)
            g_hash_table_insert(by_builder, question->builder, errand);
        /* Those that are not due ride along, and so fall due together from then on. */
        g_ptr_array_add(errand->questions, question);
        if (agenda_is_due(question, now))
            errand->urgency = MAX(errand->urgency, urgency_of(question));
    }
    list_sort(errands, compare_errands);
    while (errands->len && ((Errand *)errands->pdata[errands->len - 1])->urgency == NOT_DUE)
        g_ptr_array_remove_index(errands, errands->len - 1);
    return errands;
}
