#include "buildbot/poll.h"

#include "model/report.h"

#define FIRST_BACKOFF (4 * MINUTE)
#define CLOCK_CORRECTION (5 * MINUTE) /* setting the clock back by less ends no wait */

gint64 poll_backoff(int tries)
{
    gint64 wait = FIRST_BACKOFF;
    while (--tries > 0 && wait < POLL_INTERVAL)
        wait *= 2;
    return MIN(wait, POLL_INTERVAL);
}

gboolean poll_is_waiting(gint64 since, gint64 length, gint64 now)
{
    return length > 0 && now >= since - CLOCK_CORRECTION && now < since + length;
}

gboolean poll_failure_counts(const Poller *poller)
{
    /* A task that needs more than a whole budget is marked as failed, so that it does not use up
     * the next run's budget too. */
    return !poller->api->over_budget || poller->tasks == 0;
}

gboolean poll_leads_to(const char *url, const char *builder, gint64 builder_id)
{
    g_autofree char *linked = NULL;
    g_autofree char *plain = report_parse_url(url, &linked, NULL);
    g_autofree char *name = plain ? g_uri_unescape_string(linked, NULL) : NULL;
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, builder_id);
    return builder_id >= 0 && plain &&
           (g_str_equal(linked, digits) || g_strcmp0(name, builder) == 0);
}
