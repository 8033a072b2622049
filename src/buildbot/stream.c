#include "buildbot/stream.h"

#include "base/list.h"

#define FIRST_STEP 1000
#define SHRINK_FACTOR 10

typedef struct {
    const Poller *poller;
    const StreamType *type;
} Stream;

typedef struct {
    char *path;
    cJSON *json;
    GPtrArray *items; /* cJSON *, by id */
    gboolean is_last;
} StreamPage;

static void page_clear(StreamPage *page)
{
    g_free(page->path);
    cJSON_Delete(page->json);
    g_clear_pointer(&page->items, g_ptr_array_unref);
    *page = (StreamPage){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StreamPage, page_clear)

static StreamCursor cursor_at(const Stream *stream, const cJSON *item)
{
    return (StreamCursor){api_number(item, stream->type->id), stream->type->time_of(item)};
}

static int compare_ids(gconstpointer a, gconstpointer b, gpointer id)
{
    return COMPARE(api_number(*(cJSON *const *)a, id), api_number(*(cJSON *const *)b, id));
}

/* Buildbot ignores a filter that it does not know and reverses some lists, so the answer is sorted
 * and checked. Takes `path`. */
static gboolean fetch(const Stream *stream, char *path, gint64 after, int limit, StreamPage *page,
                      GError **error)
{
    Api *api = stream->poller->api;
    page_clear(page);
    page->path = path;
    page->json = api_list(api, path, stream->type->collection, API_ANSWER_BYTES, error);
    if (!page->json)
        return FALSE;
    page->items = g_ptr_array_new();
    for (cJSON *item = page->json->child; item; item = item->next)
        g_ptr_array_add(page->items, item);
    g_ptr_array_sort_with_data(page->items, compare_ids, (gpointer)stream->type->id);
    EACH (const cJSON, item, page->items) {
        StreamCursor at = cursor_at(stream, item);
        if (at.id <= after || at.time <= 0)
            return api_reject(api, path, error);
        after = at.id;
    }
    /* meta.total is only the length of the page, so a short page marks the end. */
    page->is_last = (int)page->items->len < limit;
    return (int)page->items->len <= limit || api_reject(api, path, error);
}

static gboolean fetch_after(const Stream *stream, gint64 after, int limit, const char *parameters,
                            StreamPage *page, GError **error)
{
    const StreamType *type = stream->type;
    return fetch(stream,
                 g_strdup_printf("%s?%s__gt=%" G_GINT64_FORMAT "&order=%s&limit=%d%s",
                                 type->collection, type->id, after, type->id, limit, parameters),
                 after, limit, page, error);
}

/* Asks for less while the answer is too large. */
static gboolean fetch_page(const Stream *stream, gint64 after, StreamPage *page, GError **error)
{
    const StreamType *type = stream->type;
    for (int limit = type->page;; limit /= SHRINK_FACTOR) {
        gboolean is_last_try = limit < type->overlap;
        const char *parameters =
            is_last_try && type->sparing_parameters ? type->sparing_parameters : type->parameters;
        g_autoptr(GError) fault = NULL;
        if (fetch_after(stream, after, MAX(limit, type->overlap), parameters, page, &fault))
            return TRUE;
        if (fault->code != ERROR_DATA || is_last_try) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return FALSE;
        }
    }
}

/* Sets *start to an id a little before the items from `time` on, or to -1 if there are no items.
 * Times have no index, so this searches by id: back in growing steps, and then by halving. */
static gboolean find_start(const Stream *stream, gint64 time, gint64 *start, GError **error)
{
    const StreamType *type = stream->type;
    g_auto(StreamPage) page = {0};
    if (!fetch(stream, g_strdup_printf("%s?order=-%s&limit=1", type->collection, type->id), 0, 1,
               &page, error))
        return FALSE;
    gint64 low = 0, high = page.items->len ? cursor_at(stream, page.items->pdata[0]).id : 0;
    for (gint64 step = FIRST_STEP; high - low > type->page; step = MIN(2 * step, high)) {
        gint64 probe = MAX(high - step, (low + high) / 2);
        if (!fetch_after(stream, probe, 1, "", &page, error))
            return FALSE;
        if (page.items->len && cursor_at(stream, page.items->pdata[0]).time < time)
            low = probe;
        else
            high = probe;
    }
    *start = high ? low : -1;
    return TRUE;
}

static gboolean has_item(const Stream *stream, const StreamPage *page, const StreamCursor *cursor)
{
    EACH (const cJSON, item, page->items) {
        StreamCursor at = cursor_at(stream, item);
        if (at.id == cursor->id)
            return at.time == cursor->time;
    }
    return FALSE;
}

/* Fetches the page at the cursor, or the first page if it must start again. Leaves `page` empty if
 * there is nothing to read. */
static gboolean fetch_first_page(const Stream *stream, gint64 since, const StreamCursor *cursor,
                                 StreamPage *page, GError **error)
{
    if (cursor->id >= 0) {
        if (!fetch_page(stream, MAX(cursor->id - stream->type->overlap, 0), page, error))
            return FALSE;
        if (has_item(stream, page, cursor))
            return TRUE;
        since = MIN(cursor->time, stream->poller->context->now);
    }
    gint64 start = -1;
    if (!find_start(stream, since - stream->type->reach, &start, error))
        return FALSE;
    if (start < 0)
        return cursor->id < 0 || api_reject(stream->poller->api, page->path, error);
    if (!fetch_page(stream, start, page, error))
        return FALSE;
    return page->items->len || api_reject(stream->poller->api, page->path, error);
}

gboolean stream_read(const Poller *poller, const StreamType *type, WatchCursors *cursors,
                     StreamCursor *cursor, GError **server_error, GError **error)
{
    const Context *context = poller->context;
    g_autofree char *master = api_master(context->config);
    Stream stream = {poller, type};
    g_auto(StreamPage) page = {0};
    gboolean has_page = fetch_first_page(&stream, cursors->since, cursor, &page, server_error);
    while (has_page && page.items && page.items->len) {
        store_begin(context->store);
        EACH (const cJSON, item, page.items) {
            if (!type->save(context, item)) {
                store_rollback(context->store);
                api_reject(poller->api, page.path, server_error);
                return store_check(context->store, error);
            }
        }
        *cursor = cursor_at(&stream, page.items->pdata[page.items->len - 1]);
        watch_cursors_put(context->store, master, cursors);
        if (!store_commit(context->store, error))
            return FALSE;
        has_page = !page.is_last && fetch_page(&stream, cursor->id, &page, server_error);
    }
    return TRUE;
}
