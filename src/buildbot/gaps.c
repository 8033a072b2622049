#include "buildbot/gaps.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/listing.h"
#include "buildbot/watch.h"
#include "store/builds.h"
#include "store/episodes.h"

/* 0 stands for no time. */
static gint64 earlier_of(gint64 first, gint64 second)
{
    return first && second ? MIN(first, second) : MAX(first, second);
}

G_GNUC_PRINTF(2, 3)
static void add_gap(GPtrArray *warnings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *gap = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(warnings, g_strconcat("Buildbot has not told us ", gap, NULL));
}

static gint64 list_streams(const Context *context, GPtrArray *warnings)
{
    g_auto(WatchCursors) cursors = watch_cursors(context);
    g_autofree char *since = moment_iso(MAX(cursors.answered, cursors.since));
    if (cursors.problem || cursors.answered != cursors.asked)
        add_gap(warnings,
                "about its builds since %s (%s), so failures and recoveries may be missing.", since,
                cursors.problem ? cursors.problem : API_OVER_BUDGET);
    return cursors.problem ? cursors.asked + poll_backoff(cursors.tries) : 0;
}

static gint64 list_listings(const Context *context, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) listings = listing_all(context);
    const char *problem = NULL;
    guint count = 0;
    gint64 retry = 0;
    EACH (const Listing, listing, listings) {
        const OpenReport *newest = listing->newest;
        if (!newest->problem)
            continue;
        count += listing->reports->len;
        gboolean has_failed = newest->tries || !g_str_equal(newest->problem, API_OVER_BUDGET);
        problem = !problem || (has_failed && !retry) ? newest->problem : problem;
        retry = earlier_of(retry, has_failed ? listing->due : 0);
    }
    if (count)
        add_gap(warnings,
                "about %u recent failed build%s (%s), so whether builders are green again "
                "may be missing or out of date.",
                count, text_plural(count), problem);
    return retry;
}

static gint64 list_unread(const Context *context, GPtrArray *warnings)
{
    UnreadBuilds unread = builds_unread(context->store);
    const char *problem = unread.retry ? unread.problem : API_OVER_BUDGET;
    if (unread.failures)
        add_gap(warnings,
                "why %d build%s failed (%s). Their logs are unread, so failures or their "
                "causes may be missing.",
                unread.failures, text_plural(unread.failures), problem);
    if (unread.passes)
        add_gap(warnings,
                "whether %d build%s really passed (%s), so recoveries or suspects may be missing.",
                unread.passes, text_plural(unread.passes), problem);
    g_free(unread.problem);
    return unread.failures || unread.passes ? unread.retry : 0;
}

gint64 gaps_list(const Context *context, GPtrArray *warnings)
{
    if (!context->config->buildbot.url)
        return 0;
    gint64 retry = context->config->buildbot.watch ? list_streams(context, warnings) : 0;
    retry = earlier_of(retry, list_listings(context, warnings));
    retry = earlier_of(retry, list_unread(context, warnings));
    return retry ? MAX(retry, context->now) : 0;
}
