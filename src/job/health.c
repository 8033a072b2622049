#include "job/health.h"

#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "buildbot/gaps.h"
#include "job/ingest.h"
#include "store/cursors.h"
#include "store/outbox.h"
#include "subscribe/reply_limits.h"

/* A daily cron job is late after this long, even on the day that the clocks change. */
#define RUN_OVERDUE (26 * HOUR)

static void fault_free(Fault *fault)
{
    g_free(fault->part);
    g_free(fault->message);
    g_free(fault);
}

/* Takes `message`. NULL adds nothing. */
static void add(GPtrArray *faults, const char *part, char *message)
{
    if (message)
        g_ptr_array_add(faults, g_memdup2(&(Fault){g_strdup(part), message}, sizeof(Fault)));
}

static char *recorded(Store *store, const char *part)
{
    g_autofree char *name = g_strconcat("fault ", part, NULL);
    return store_get(store, name);
}

void health_record(const Context *context, const char *part, const GError *error)
{
    g_autofree char *name = g_strconcat("fault ", part, NULL);
    g_autofree char *before = recorded(context->store, part);
    g_autofree char *message = error ? text_one_line(error->message) : NULL;
    if (g_strcmp0(before, message) != 0)
        store_set(context->store, name, message);
}

void health_record_run(const Context *context)
{
    store_set_number(context->store, "last_run", context->now);
}

gint64 health_last_run(Store *store)
{
    return store_get_number(store, "last_run");
}

static void check_source(const Context *context, const SourceConfig *source, GPtrArray *faults)
{
    g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
    g_autofree char *part = g_strconcat("source ", source->name, NULL);
    g_autoptr(GError) stale = NULL;
    gboolean is_list = !config_is_command_source(context->config, source);
    if (state.problem)
        add(faults, part, g_strdup(state.problem));
    else if (is_list && !ingest_check_fresh(context, source, &stale))
        add(faults, part, g_strdup(stale->message));
    else if (is_list && !state.last_read)
        add(faults, part, g_strdup("it has never been read"));
}

/* An operator may schedule `fetch` and `send` in place of `run`. */
static char *check_schedule(const Context *context)
{
    gint64 last = health_last_run(context->store);
    EACH (const SourceConfig, source, context->config->sources) {
        g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
        last = MAX(last, state.last_read);
    }
    if (!last || context->now - last <= RUN_OVERDUE)
        return NULL;
    g_autofree char *span = moment_describe_span(context->now - last);
    return g_strdup_printf("there has been no run for %s; check the timer or the crontab", span);
}

static char *check_outbox(Store *store)
{
    g_autoptr(GPtrArray) outbox = outbox_list(store);
    const char *problem = NULL;
    int failed = 0;
    EACH (const OutboxEntry, entry, outbox) {
        failed += entry->problem != NULL;
        problem = entry->problem ? entry->problem : problem;
    }
    return failed ? g_strdup_printf("%d mail%s could not be sent: %s", failed, text_plural(failed),
                                    problem)
                  : recorded(store, HEALTH_MAIL);
}

static char *check_sign_ups(const Context *context)
{
    gint64 until = reply_limits_used_up_until(context);
    if (!until)
        return NULL;
    g_autofree char *time = moment_iso(until);
    return g_strdup_printf("new addresses cannot sign up until %s, because the day's confirmations "
                           "are used up; if they were all wanted, raise confirmations_per_day in "
                           "[subscriptions]",
                           time);
}

GPtrArray *health_faults(const Context *context)
{
    Store *store = context->store;
    GPtrArray *faults = list_new(fault_free);
    add(faults, HEALTH_STORE,
        store_exists(store) ? recorded(store, HEALTH_STORE) : g_strdup("there is no store yet"));
    add(faults, "run", check_schedule(context));
    EACH (const SourceConfig, source, context->config->sources)
        check_source(context, source, faults);
    g_autoptr(GPtrArray) gaps = list_new(g_free);
    gaps_list(context, gaps);
    EACH (const char, gap, gaps)
        add(faults, "buildbot", g_strdup(gap));
    add(faults, HEALTH_MAIL, check_outbox(store));
    add(faults, "subscriptions", check_sign_ups(context));
    if (context->config->site.path)
        add(faults, HEALTH_SITE, recorded(store, HEALTH_SITE));
    return faults;
}
