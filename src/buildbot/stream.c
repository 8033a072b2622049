#include "buildbot/stream.h"

#include "base/list.h"

#define FIRST_STEP 1000
#define SHRINK_FACTOR 10

/* A collection, and the page of it that was fetched last. */
typedef struct {
    Api *api;
    const StreamType *type;
    cJSON *page;
    GPtrArray *items; /* cJSON *, by id */
    gboolean is_last;
} Stream;

static void stream_clear(Stream *stream)
{
    cJSON_Delete(stream->page);
    g_ptr_array_unref(stream->items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_clear)

static StreamCursor cursor_at(const Stream *stream, const cJSON *item)
{
    return (StreamCursor){api_number(item, stream->type->id), stream->type->time_of(item)};
}

static int compare_ids(gconstpointer a, gconstpointer b, gpointer id)
{
    return COMPARE(api_number(*(cJSON *const *)a, id), api_number(*(cJSON *const *)b, id));
}

/* Takes `page`, which is NULL after a failure. Buildbot ignores a filter that it does not know and
 * reverses some lists, so the page is sorted and checked. */
static gboolean take_page(Stream *stream, cJSON *page, gint64 after, int limit)
{
    g_ptr_array_set_size(stream->items, 0);
    cJSON_Delete(stream->page);
    stream->page = page;
    if (!page)
        return FALSE;
    for (cJSON *item = page->child; item; item = item->next)
        g_ptr_array_add(stream->items, item);
    g_ptr_array_sort_with_data(stream->items, compare_ids, (gpointer)stream->type->id);
    EACH (const cJSON, item, stream->items) {
        StreamCursor at = cursor_at(stream, item);
        if (at.id <= after || at.time <= 0)
            return api_reject(stream->api);
        after = at.id;
    }
    /* meta.total is only the length of the page, so a short page marks the end. */
    stream->is_last = (int)stream->items->len < limit;
    return (int)stream->items->len <= limit || api_reject(stream->api);
}

static gboolean fetch_after(Stream *stream, gint64 after, int limit, const char *parameters)
{
    const StreamType *type = stream->type;
    cJSON *page = api_list(stream->api, type->collection,
                           "%s?%s__gt=%" G_GINT64_FORMAT "&order=%s&limit=%d%s", type->collection,
                           type->id, after, type->id, limit, parameters);
    return take_page(stream, page, after, limit);
}

/* Asks for less while the answer is too large. */
static gboolean fetch_page(Stream *stream, gint64 after)
{
    const StreamType *type = stream->type;
    for (int limit = type->page; limit >= type->overlap; limit /= SHRINK_FACTOR) {
        if (fetch_after(stream, after, limit, type->parameters))
            return TRUE;
        if (!api_tolerate(stream->api, ERROR_DATA))
            return FALSE;
    }
    return fetch_after(stream, after, type->overlap,
                       type->sparing_parameters ? type->sparing_parameters : type->parameters);
}

/* Sets *start to an id a little before the items from `time` on, or to -1 if there are no items.
 * Times have no index, so this searches by id: back in growing steps, and then by halving. */
static gboolean find_start(Stream *stream, gint64 time, gint64 *start)
{
    const StreamType *type = stream->type;
    const GPtrArray *items = stream->items;
    cJSON *newest =
        api_list(stream->api, type->collection, "%s?order=-%s&limit=1", type->collection, type->id);
    if (!take_page(stream, newest, 0, 1))
        return FALSE;
    gint64 low = 0, high = items->len ? cursor_at(stream, items->pdata[0]).id : 0;
    for (gint64 step = FIRST_STEP; high - low > type->page; step = MIN(2 * step, high)) {
        gint64 probe = MAX(high - step, (low + high) / 2);
        if (!fetch_after(stream, probe, 1, ""))
            return FALSE;
        if (items->len && cursor_at(stream, items->pdata[0]).time < time)
            low = probe;
        else
            high = probe;
    }
    *start = high ? low : -1;
    return TRUE;
}

static gboolean has_item(const Stream *stream, const StreamCursor *cursor)
{
    EACH (const cJSON, item, stream->items) {
        StreamCursor at = cursor_at(stream, item);
        if (at.id == cursor->id)
            return at.time == cursor->time;
    }
    return FALSE;
}

/* Fetches the page at the cursor, or the first page if it must start again. The page is empty if
 * there is nothing to read. */
static gboolean fetch_first_page(Stream *stream, gint64 since, const StreamCursor *cursor,
                                 gint64 now)
{
    if (cursor->id >= 0) {
        if (!fetch_page(stream, MAX(cursor->id - stream->type->overlap, 0)))
            return FALSE;
        if (has_item(stream, cursor))
            return TRUE;
        since = MIN(cursor->time, now);
    }
    gint64 start = -1;
    if (!find_start(stream, since - stream->type->reach, &start))
        return FALSE;
    if (start < 0)
        return cursor->id < 0 || api_reject(stream->api);
    return fetch_page(stream, start) && (stream->items->len || api_reject(stream->api));
}

gboolean stream_read(const Poller *poller, const StreamType *type, WatchCursors *cursors,
                     StreamCursor *cursor, GError **error)
{
    const Context *context = poller->context;
    g_auto(Stream) stream = {poller->api, type, .items = g_ptr_array_new()};
    gboolean has_page = fetch_first_page(&stream, cursors->since, cursor, context->now);
    while (has_page && stream.items->len) {
        store_begin(context->store);
        EACH (const cJSON, item, stream.items) {
            if (!type->save(context, item)) {
                store_rollback(context->store);
                api_reject(poller->api);
                return store_check(context->store, error);
            }
        }
        *cursor = cursor_at(&stream, stream.items->pdata[stream.items->len - 1]);
        watch_cursors_put(context->store, poller->api->master, cursors);
        if (!store_commit(context->store, error))
            return FALSE;
        has_page = !stream.is_last && fetch_page(&stream, cursor->id);
    }
    return TRUE;
}
