#include "buildbot/poll_queue.h"

#include "base/list.h"
#include "buildbot/api.h"

#define CLOCK_CORRECTION (5 * MINUTE) /* a step back that is too small to end a wait */
#define NOT_DUE G_MININT

GPtrArray *poll_queue_open(const Context *context)
{
    g_autofree char *master = api_master(context->config);
    return polls_open(context->store, master, context->now - POLL_RECENT);
}

gboolean poll_queue_is_waiting(gint64 since, gint64 length, gint64 now)
{
    return length > 0 && now >= since - CLOCK_CORRECTION && now < since + length;
}

gboolean poll_queue_is_due(const Poll *poll, gint64 now)
{
    return poll->state == POLL_NEW ||
           (poll->state != POLL_CLOSED && !poll_queue_is_waiting(poll->asked, POLL_INTERVAL, now));
}

/* New polls come first, and among them recoveries, which cost least. Retries come last. A poll that
 * is skipped gets a higher priority in the next run, so none waits for ever. */
static int urgency_of(const Poll *poll)
{
    enum { RETRY, SECOND_LOOK, FIRST_LOG, FIRST_RECOVERY };
    int class = poll->state == POLL_FAILED     ? RETRY
                : poll->state == POLL_ANSWERED ? SECOND_LOOK
                : poll->topic == TOPIC_LOG     ? FIRST_LOG
                                               : FIRST_RECOVERY;
    return class + poll->skips;
}

static void task_free(PollTask *task)
{
    g_ptr_array_unref(task->polls);
    g_free(task);
}

static int compare_tasks(gconstpointer first, gconstpointer second)
{
    const PollTask *a = first, *b = second;
    return COMPARE(b->urgency, a->urgency);
}

GPtrArray *poll_queue_tasks(const GPtrArray *polls, gint64 now)
{
    GPtrArray *tasks = list_new(task_free);
    g_autoptr(GHashTable) by_builder = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Poll, poll, polls) {
        gboolean is_shared = poll->topic == TOPIC_RECOVERY;
        PollTask *task = is_shared ? g_hash_table_lookup(by_builder, poll->builder) : NULL;
        if (!task) {
            task = g_new(PollTask, 1);
            *task = (PollTask){g_ptr_array_new(), NOT_DUE};
            g_ptr_array_add(tasks, task);
        }
        if (is_shared)
            g_hash_table_insert(by_builder, poll->builder, task);
        /* Polls that are not due are included, so that a builder's polls fall due together. */
        g_ptr_array_add(task->polls, poll);
        if (poll_queue_is_due(poll, now))
            task->urgency = MAX(task->urgency, urgency_of(poll));
    }
    list_sort(tasks, compare_tasks);
    while (tasks->len && ((PollTask *)tasks->pdata[tasks->len - 1])->urgency == NOT_DUE)
        g_ptr_array_remove_index(tasks, tasks->len - 1);
    return tasks;
}
