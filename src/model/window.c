#include "model/window.h"

#include "base/error.h"
#include "base/moment.h"

void window_words_clear(WindowWords *words)
{
    g_free(words->date);
    g_free(words->since);
    g_free(words->until);
}

static gboolean parse_option(const char *option, const char *text, GTimeZone *zone, gint64 now,
                             gint64 *moment, GError **error)
{
    if (!text || moment_parse(text, zone, now, moment, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

gboolean window_parse(const WindowWords *words, gboolean all_by_default, GTimeZone *zone,
                      gint64 now, Window *window, GError **error)
{
    gboolean bounded = words->since || words->until;
    if ((words->all != 0) + (words->date != NULL) + bounded > 1)
        return error_set(error, ERROR_USAGE,
                         "choose one of --all, --date, and --since with --until");
    *window = WINDOW_ALL;
    if (words->date) {
        gint64 moment = 0;
        if (!parse_option("--date", words->date, zone, now, &moment, error))
            return FALSE;
        window->since = moment_on_day(moment, zone, 0, 0);
        window->until = moment_on_day(moment, zone, 1, 0);
        return TRUE;
    }
    if (words->all || (all_by_default && !bounded))
        return TRUE;

    *window = (Window){.until = now, .ends_now = !words->until};
    if (!parse_option("--until", words->until, zone, now, &window->until, error))
        return FALSE;
    window->since = all_by_default ? WINDOW_NO_START : window->until - DAY;
    if (!parse_option("--since", words->since, zone, now, &window->since, error))
        return FALSE;
    if (window->since > window->until)
        return error_set(error, ERROR_USAGE, "--since is later than %s; swap or correct them",
                         words->until ? "--until" : "the present");
    return TRUE;
}

gint64 window_end(const Window *window)
{
    return window->until + (window->ends_now ? 1 : 0);
}
