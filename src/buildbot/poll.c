#include "buildbot/poll.h"

#include "base/list.h"
#include "base/text.h"
#include "model/report.h"

#define CLOCK_CORRECTION (5 * MINUTE) /* setting the clock back by less ends no wait */
#define NOT_DUE G_MININT

GPtrArray *poll_list_open(const Context *context)
{
    g_autofree char *master = api_master(context->config);
    GPtrArray *polls = polls_open(context->store, master, context->now - POLL_RECENT);
    for (guint i = polls->len; i-- > 0;) {
        const Poll *poll = polls->pdata[i];
        if (poll->was_watched && build_is_watched(context->config->buildbot.watch, poll->builder))
            g_ptr_array_remove_index(polls, i);
    }
    return polls;
}

gboolean poll_is_waiting(gint64 since, gint64 length, gint64 now)
{
    return length > 0 && now >= since - CLOCK_CORRECTION && now < since + length;
}

gboolean poll_is_due(const Poll *poll, gint64 now)
{
    return poll->state == POLL_NEW ||
           (poll->state != POLL_CLOSED && !poll_is_waiting(poll->asked, POLL_INTERVAL, now));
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

GPtrArray *poll_due_tasks(const GPtrArray *polls, gint64 now)
{
    GPtrArray *tasks = list_new(task_free);
    g_autoptr(GHashTable) by_builder = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Poll, poll, polls) {
        gboolean is_shared = poll->topic == TOPIC_RECOVERY;
        PollTask *task = is_shared ? g_hash_table_lookup(by_builder, poll->builder) : NULL;
        if (!task) {
            task = g_new(PollTask, 1);
            *task = (PollTask){g_ptr_array_new(), NOT_DUE, FALSE};
            g_ptr_array_add(tasks, task);
        }
        if (is_shared)
            g_hash_table_insert(by_builder, poll->builder, task);
        /* Polls that are not due are included, so that a builder's polls fall due together. */
        g_ptr_array_add(task->polls, poll);
        task->is_retry |= poll->state == POLL_FAILED;
        if (poll_is_due(poll, now))
            task->urgency = MAX(task->urgency, urgency_of(poll));
    }
    list_sort(tasks, compare_tasks);
    while (tasks->len && ((PollTask *)tasks->pdata[tasks->len - 1])->urgency == NOT_DUE)
        g_ptr_array_remove_index(tasks, tasks->len - 1);
    return tasks;
}

void poll_record(const Poller *poller, Poll *poll, PollState state)
{
    poll->state = state;
    poll->asked = poller->context->now;
    poll->skips = 0;
    text_replace(&poll->problem, state == POLL_FAILED ? g_strdup(poller->api->problem) : NULL);
    polls_save(poller->context->store, poll);
}

gboolean poll_failure_counts(const Poller *poller)
{
    /* A task that needs more than a whole budget is marked as failed, so that it does not use up
     * the next run's budget too. */
    return !poller->api->over_budget || poller->tasks == 0;
}

void poll_record_failure(const Poller *poller, Poll *poll)
{
    if (poll_failure_counts(poller) && poll_is_due(poll, poller->context->now))
        poll_record(poller, poll, POLL_FAILED);
}

gint64 poll_builder_id(const Poller *poller, const Poll *poll)
{
    const gint64 *id = g_hash_table_lookup(poller->api->builder_ids, poll->builder);
    g_autofree char *linked = NULL;
    g_autofree char *url = report_parse_url(poll->url, &linked, NULL);
    g_autofree char *name = url ? g_uri_unescape_string(linked, NULL) : NULL;
    g_autofree char *digits = id ? g_strdup_printf("%" G_GINT64_FORMAT, *id) : NULL;
    if (id && url && (g_str_equal(linked, digits) || g_strcmp0(name, poll->builder) == 0))
        return *id;
    g_message("%s no longer leads to builder %s, so nothing is asked about it", poll->url,
              poll->builder);
    return -1;
}
