#include "buildbot/download.h"

#include "base/error.h"

#include <string.h>

#define END_SHARE 4 /* of max_log_size, up to API_ANSWER_BYTES, is held back for the end */
#define USUAL_LINE_BYTES 100
#define LONG_LINE_BYTES 400 /* a few huge lines say little about the others */
#define JSON_BYTES_A_LINE 3 /* the stream's letter, and the escape of the line feed */
#define END_TRIES 4
#define SHRINK_FACTOR 16

typedef struct {
    LogExcerpt *excerpt;
    gsize allowance;
    gsize bytes;
    gint64 lines;
    gboolean cut_off;
} LogStart;

static gboolean take_start(const char *bytes, gsize length, gpointer data)
{
    LogStart *start = data;
    start->cut_off = length > start->allowance - start->bytes;
    length = MIN(length, start->allowance - start->bytes);
    start->bytes += length;
    for (gsize i = 0; i < length; i++)
        start->lines += bytes[i] == '\n';
    log_excerpt_add(start->excerpt, bytes, length);
    start->cut_off |= log_excerpt_is_full(start->excerpt);
    return !start->cut_off;
}

static void add_lines(LogExcerpt *excerpt, const char *content, gboolean is_stdio)
{
    for (const char *line = content, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        line += is_stdio && line < end;
        end += *end == '\n';
        log_excerpt_add(excerpt, line, end - line);
    }
}

static cJSON *fetch_last_lines(Api *api, const LogInfo *log, gint64 count, gsize allowance,
                               GError **error)
{
    g_autofree char *path = g_strdup_printf(
        "logs/%" G_GINT64_FORMAT "/contents?offset=%" G_GINT64_FORMAT "&limit=%" G_GINT64_FORMAT,
        log->id, log->lines - count, count);
    g_autoptr(cJSON) chunks = api_list(api, path, "logchunks", allowance, error);
    if (chunks && !cJSON_IsString(cJSON_GetObjectItemCaseSensitive(chunks->child, "content"))) {
        api_reject(api, path, error);
        return NULL;
    }
    return g_steal_pointer(&chunks);
}

/* The API counts lines, but our limit is in bytes, so this guesses how many lines fit. If the
 * answer is too large, it asks for fewer. Each try may use half of the bytes that are left. If even
 * one line is too long, it gives up without an error. */
static gboolean read_end(Api *api, const LogInfo *log, const LogStart *start, gsize allowance,
                         GError **error)
{
    gsize line_bytes = start->lines ? start->bytes / start->lines : USUAL_LINE_BYTES;
    line_bytes = MIN(line_bytes, LONG_LINE_BYTES);
    gint64 count = (gint64)(allowance / 4 / (line_bytes + JSON_BYTES_A_LINE));
    count = MIN(count, log->lines - start->lines);
    for (int tries = 0; tries < END_TRIES; tries++, count /= SHRINK_FACTOR) {
        count = MAX(count, 1);
        allowance /= 2;
        g_autoptr(GError) fault = NULL;
        g_autoptr(cJSON) chunks = fetch_last_lines(api, log, count, allowance, &fault);
        if (!chunks && fault->code != ERROR_DATA)
            return error_propagate(error, g_steal_pointer(&fault));
        for (const cJSON *chunk = chunks ? chunks->child : NULL; chunk; chunk = chunk->next)
            add_lines(start->excerpt, api_text(chunk, "content"), log->is_stdio);
        if (chunks || count == 1)
            break;
    }
    return TRUE;
}

gboolean download_log(Api *api, const LogInfo *log, LogExcerpt *excerpt, gboolean *has_end,
                      GError **error)
{
    gsize limit = api->config->buildbot.max_log_size;
    gsize for_end = MIN(limit / END_SHARE, API_ANSWER_BYTES);
    LogStart start = {excerpt, limit - for_end, 0, 0, FALSE};
    g_autofree char *path = g_strdup_printf("logs/%" G_GINT64_FORMAT "/raw", log->id);
    g_autoptr(GError) fault = NULL;
    *has_end = api_stream(api, path, take_start, &start, &fault) && !start.cut_off;
    /* Buildbot puts a whole log together before it sends a byte, and may time out over a huge one.
     * So the end is worth asking for even after a failure. */
    gboolean may_ask = !fault || (fault->code == ERROR_TEMPORARY && api->retry_after < 0);
    if (!*has_end && may_ask) {
        log_excerpt_skip(excerpt);
        *has_end = read_end(api, log, &start, for_end, fault ? NULL : &fault);
    }
    return error_propagate(error, g_steal_pointer(&fault));
}
