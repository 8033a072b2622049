#include "buildbot/poll.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/builders.h"
#include "buildbot/full_log.h"
#include "buildbot/recovery.h"
#include "store/reports.h"

static void record(const Poller *poller, Poll *poll, PollState state)
{
    poll->state = state;
    poll->asked = poller->context->now;
    poll->skips = 0;
    text_replace(&poll->problem, state == POLL_FAILED ? g_strdup(poller->api->problem) : NULL);
    polls_save(poller->context->store, poll);
}

static void record_failure(const Poller *poller, Poll *poll)
{
    /* A task that needs more than a whole budget is marked as failed, so that it does not use up
     * the next run's budget too. */
    gboolean had_its_chance = !poller->api->over_budget || poller->tasks == 0;
    if (had_its_chance && poll_queue_is_due(poll, poller->context->now))
        record(poller, poll, POLL_FAILED);
}

static gint64 builder_id_for(const Poller *poller, const Poll *poll)
{
    gint64 id = builders_id(poller->builders_by_name, poll->builder, poll->url);
    if (id < 0)
        g_message("%s no longer leads to builder %s, so nothing is asked about it", poll->url,
                  poll->builder);
    return id;
}

static gboolean poll_recoveries(const Poller *poller, const GPtrArray *polls, GError **server_error,
                                GError **error)
{
    const Context *context = poller->context;
    g_autoptr(GPtrArray) searches = list_new(recovery_search_free);
    gint64 builder_id = -1;
    EACH (Poll, poll, polls) {
        gint64 id = builder_id_for(poller, poll);
        RecoverySearch *search = g_new(RecoverySearch, 1);
        *search = (RecoverySearch){.poll = poll, .ended = id < 0};
        g_ptr_array_add(searches, search);
        builder_id = MAX(builder_id, id);
    }
    recovery_find(poller->api, builder_id, searches, context->now, server_error);

    store_begin(context->store);
    EACH (const RecoverySearch, search, searches) {
        if (search->recovery.state != RECOVERY_UNKNOWN)
            polls_put_recovery(context->store, search->poll->serial, &search->recovery);
        if (search->ended)
            record(poller, search->poll, search->final ? POLL_CLOSED : POLL_ANSWERED);
        else
            record_failure(poller, search->poll);
    }
    return store_commit(context->store, error);
}

static gboolean poll_log(const Poller *poller, Poll *poll, GError **server_error, GError **error)
{
    const Context *context = poller->context;
    gint64 builder_id = builder_id_for(poller, poll);
    g_autoptr(Report) report = reports_get(context->store, poll->serial);
    g_auto(FullLog) log = {0};
    gboolean can_ask = report && builder_id >= 0;
    gboolean failed =
        can_ask && !full_log_find(poller->api, builder_id, report, &log, server_error);

    store_begin(context->store);
    if (failed)
        record_failure(poller, poll);
    else
        record(poller, poll, can_ask ? POLL_CLOSED : POLL_ANSWERED);
    if (!failed && log.kept)
        polls_put_log(context->store, poll->serial, log.url, log.kept);
    if (!failed && log.causes) {
        cause_assign_ids(log.causes, poll->builder, poll->number);
        reports_set_causes(context->store, poll->serial, log.causes, log.url);
    }
    return store_commit(context->store, error);
}

gboolean poll_run_task(Poller *poller, const PollTask *task, GError **server_error, GError **error)
{
    Poll *first = task->polls->pdata[0];
    gboolean stored = first->topic == TOPIC_LOG
                          ? poll_log(poller, first, server_error, error)
                          : poll_recoveries(poller, task->polls, server_error, error);
    poller->tasks++;
    return stored;
}
