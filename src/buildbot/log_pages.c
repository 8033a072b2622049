/* The API counts lines, but our limits are in bytes. So each request guesses how many lines fill
 * half a page, and one whose answer is larger than a page is repeated for fewer lines. */
#include "buildbot/log_pages.h"

#include <string.h>

#define MIN_PAGES 4 /* that fit in max_log_size */
#define USUAL_LINE_BYTES 200
#define MIN_LINE_BYTES 25   /* a page of short lines says little about the next */
#define JSON_BYTES_A_LINE 1 /* the escape of the line feed */
#define SHRINK_FACTOR 16
#define GROWTH_FACTOR 4 /* Buildbot builds a whole answer, even one that is too large for us */

typedef struct {
    Api *api;
    const LogInfo *log;
    gsize page_bytes; /* the limit of one answer */
    gsize allowance;  /* what is left of max_log_size */
    gint64 count;     /* the lines to ask for next */
} LogPager;

static gint64 lines_for_a_page(const LogPager *pager, gsize line_bytes)
{
    return (gint64)MAX(pager->page_bytes / 2 / MAX(line_bytes, MIN_LINE_BYTES), 1);
}

static gboolean has_allowance(const LogPager *pager)
{
    return pager->allowance >= pager->page_bytes;
}

/* Sets *content to `count` lines, or leaves it NULL if they are larger than a page. */
static gboolean fetch_page(LogPager *pager, gint64 offset, gint64 count, char **content)
{
    g_autofree char *path = g_strdup_printf(
        "logs/%" G_GINT64_FORMAT "/contents?offset=%" G_GINT64_FORMAT "&limit=%" G_GINT64_FORMAT,
        pager->log->id, offset, count);
    g_autoptr(cJSON) chunks = api_list_within(pager->api, "logchunks", path, pager->page_bytes);
    if (!api_tolerate(pager->api, ERROR_DATA))
        return FALSE;
    if (!chunks) {
        pager->allowance -= pager->page_bytes;
        pager->count = MAX(count / SHRINK_FACTOR, 1);
        return TRUE;
    }
    const cJSON *text = cJSON_GetObjectItemCaseSensitive(chunks->child, "content");
    if (!cJSON_IsString(text) || api_number(chunks->child, "firstline") != offset)
        return api_reject(pager->api);
    *content = g_strdup(text->valuestring);
    gsize bytes = MIN(strlen(*content) + count * JSON_BYTES_A_LINE, pager->page_bytes);
    pager->allowance -= bytes;
    pager->count = MIN(lines_for_a_page(pager, bytes / count), count * GROWTH_FACTOR);
    return TRUE;
}

static void add_lines(LogExcerpt *excerpt, const char *content, gboolean is_stdio)
{
    for (const char *line = content, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        line += is_stdio && line < end;
        log_excerpt_add(excerpt, line, end - line);
    }
}

/* Sets *content to the last lines and *offset to the first of them. Leaves both as they are if even
 * a few lines are larger than a page. */
static gboolean fetch_end(LogPager *pager, gint64 *offset, char **content)
{
    for (gint64 count = 0; !*content && count != 1 && has_allowance(pager);) {
        count = MIN(pager->count, pager->log->lines);
        if (!fetch_page(pager, pager->log->lines - count, count, content))
            return FALSE;
        if (*content)
            *offset = pager->log->lines - count;
    }
    return TRUE;
}

/* Reads the lines before `end`, or as many as the limits allow and then sets *is_cut. */
static gboolean read_start(LogPager *pager, gint64 end, LogExcerpt *excerpt, gboolean *is_cut)
{
    gint64 offset = 0;
    gboolean answered = TRUE;
    while (offset < end && has_allowance(pager) && !log_excerpt_is_full(excerpt)) {
        gint64 count = MIN(pager->count, end - offset);
        g_autofree char *content = NULL;
        answered = fetch_page(pager, offset, count, &content);
        /* An empty page means that Buildbot has deleted the lines. */
        if (!answered || (content && !*content))
            break;
        if (content)
            add_lines(excerpt, content, pager->log->is_stdio);
        /* A single line that is larger than a page is left out. */
        if (content || count == 1)
            offset += count;
    }
    *is_cut |= offset < end;
    if (offset < end)
        log_excerpt_skip(excerpt);
    return answered;
}

static LogPager pager_of(Api *api, const LogInfo *log)
{
    gsize limit = api->config->buildbot.max_log_size;
    return (LogPager){api, log, CLAMP(limit / MIN_PAGES, 1, API_ANSWER_BYTES), limit, 0};
}

gboolean log_pages_read_end(Api *api, const LogInfo *log, gint64 lines, LogExcerpt *excerpt)
{
    LogPager pager = pager_of(api, log);
    pager.count = lines;
    g_autofree char *end = NULL;
    if (!fetch_end(&pager, &(gint64){0}, &end))
        return FALSE;
    add_lines(excerpt, end ? end : "", log->is_stdio);
    return TRUE;
}

gboolean log_pages_read(Api *api, const LogInfo *log, LogExcerpt *excerpt, gboolean *is_cut)
{
    LogPager pager = pager_of(api, log);
    pager.count = lines_for_a_page(&pager, USUAL_LINE_BYTES);
    /* The end says most, so it is fetched before a budget can run out. */
    gint64 end_offset = log->lines;
    g_autofree char *end = NULL;
    if (!fetch_end(&pager, &end_offset, &end))
        return FALSE;
    gboolean answered = read_start(&pager, end_offset, excerpt, is_cut);
    if (end)
        add_lines(excerpt, end, log->is_stdio);
    return answered;
}
