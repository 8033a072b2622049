#include "view/load.h"

#include "buildbot/watch.h"
#include "store/builders.h"
#include "store/mails.h"
#include "store/queries.h"

#define REPORTS_AT_ONCE 1000

gint64 load_as_of(const Context *context, const Window *window)
{
    gint64 latest = MIN(queries_latest_time(context->store), context->now);
    return window->until == WINDOW_NO_END ? latest : MAX(latest, MIN(window->until, context->now));
}

gint64 load_last_poll(const Context *context)
{
    if (!context->config->buildbot.watch)
        return 0;
    g_auto(WatchCursors) cursors = watch_cursors(context);
    return cursors.answered;
}

static GArray *background_of(Store *store, const LoadRequest *request, gint64 as_of)
{
    GArray *serials = request->with_open ? queries_open_or_red(store, as_of)
                                         : g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; request->watched && i < request->watched->len; i++) {
        g_autoptr(GArray) closed =
            queries_closed_of(store, g_array_index(request->watched, int, i));
        g_array_append_vals(serials, closed->data, closed->len);
    }
    return serials;
}

Selection *load_reports(const Context *context, const LoadRequest *request, GError **error)
{
    Store *store = context->store;
    const Window *window = &request->window;
    store_begin_reading(store);
    g_autoptr(Selection) selection = selection_new(store, window, load_as_of(context, window));
    selection->now = context->now;
    selection_read(selection,
                   request->serials ? g_array_copy((GArray *)request->serials)
                                    : queries_in_window(store, window),
                   background_of(store, request, selection->as_of));
    if (!request->serials)
        g_ptr_array_extend_and_steal(selection->set_aside,
                                     mails_set_aside(store, 0, window->since, window_end(window)));
    if (context->config->buildbot.url)
        g_ptr_array_extend_and_steal(selection->builders, builders_all(store));
    selection->polled = load_last_poll(context);
    return store_commit(store, error) ? g_steal_pointer(&selection) : NULL;
}

gboolean load_in_parts(const Context *context, const Window *window, const GArray *serials,
                       PartVisitor visit, gpointer data, GError **error)
{
    const gint64 *all = (const gint64 *)(const void *)serials->data;
    for (guint start = 0, end = 0; start < serials->len; start = end) {
        end = MIN(start + REPORTS_AT_ONCE, serials->len);
        while (end < serials->len && queries_share_pull(context->store, all[end - 1], all[end]))
            end++;
        g_autoptr(GArray) some = g_array_new(FALSE, FALSE, sizeof(gint64));
        g_array_append_vals(some, all + start, end - start);
        g_autoptr(Selection) part =
            load_reports(context, &(LoadRequest){*window, .serials = some}, error);
        if (!part || !visit(part, data, error))
            return FALSE;
    }
    return TRUE;
}
