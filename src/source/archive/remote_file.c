#include "source/archive/remote_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/pattern.h"
#include "base/progress.h"
#include "base/url.h"
#include "source/file/local_file.h"
#include "source/file/mail_file.h"

#include <string.h>

#define FILE_MAX_BYTES ((guint64)2048 * MIB)
#define BATCH_MAILS 5000

/* The body goes to a file first, so that a slow store does not keep the server waiting. */
typedef struct {
    ArchiveClient *client;
    const char *url;
    const char *group;
    FileReader reader;
    HttpAnswer answer;
    FILE *spool;
    guint64 received;
    GError *spool_error;
} Download;

static void clear_download(Download *download)
{
    http_answer_clear(&download->answer);
    g_clear_pointer(&download->spool, fclose);
    g_clear_error(&download->spool_error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Download, clear_download)

static gboolean receive(const char *bytes, gsize length, gpointer data)
{
    Download *download = data;
    const char *size = g_hash_table_lookup(download->answer.headers, "content-length");
    guint64 total = size ? g_ascii_strtoull(size, NULL, 10) : 0;
    download->received += length;
    progress_update(download->reader.name, download->received / KIB, total / KIB);
    if (MAX(download->received, total) > FILE_MAX_BYTES)
        return error_set(&download->spool_error, ERROR_DATA,
                         "%s is larger than the limit of %d MiB; download it and import the file",
                         download->reader.name, (int)(FILE_MAX_BYTES / MIB));
    if (!download->spool)
        download->spool = local_file_open_temporary();
    return (download->spool && fwrite(bytes, 1, length, download->spool) == length) ||
           local_file_fail_temporary(&download->spool_error);
}

static void record_position(const Download *download)
{
    Cursor *cursor = download->client->cursor;
    cursor_set_position(cursor, download->group, &download->reader.position);
    cursor_set_number(cursor, download->group, "since", download->reader.since);
}

static gboolean on_mail_read(FileReader *reader, GError **error)
{
    const Download *download = reader->data;
    if (reader->position.count % BATCH_MAILS != 0)
        return TRUE;
    record_position(download);
    return cursor_save(download->client->cursor, error);
}

static TailState tail_of(const HttpAnswer *answer, gboolean complete)
{
    if (!complete)
        return TAIL_CUT;
    /* Without a length, a connection that is cut looks like the end of the file. */
    gboolean framed = g_hash_table_contains(answer->headers, "content-length") ||
                      g_hash_table_contains(answer->headers, "transfer-encoding");
    return framed && !archive_client_is_recent(answer) ? TAIL_WHOLE : TAIL_RECENT;
}

static gboolean read_spool(Download *download, guint64 from, gboolean complete, GError **error)
{
    FileReader *reader = &download->reader;
    if (download->spool && fseek(download->spool, 0, SEEK_SET) != 0)
        return local_file_fail_temporary(error);
    Input *input = download->spool ? input_from_descriptor(fileno(download->spool))
                                   : input_from_memory(NULL, 0);
    input->offset = download->answer.status == STATUS_PARTIAL ? from : 0;
    reader->tail = tail_of(&download->answer, complete);
    archive_client_remember(download->client, download->group, download->url, NULL);
    g_autoptr(GError) failure = NULL;
    if (!mail_file_read(input, reader, &failure) && sink_caused(failure))
        return error_propagate(error, g_steal_pointer(&failure));
    if (reader->empty && download->client->needs_mail)
        return mail_file_fail_empty(reader->name, error);
    if (!failure && complete && !reader->position_lost && !reader->unfinished)
        archive_client_remember(download->client, download->group, download->url,
                                &download->answer);
    record_position(download);
    cursor_flush(download->client->cursor, failure ? NULL : &failure);
    return error_propagate(error, g_steal_pointer(&failure));
}

static gboolean try_once(Download *download, GError **error)
{
    static Pattern gzip = PATTERN("(?i)\\.gz(?:[?#]|$)");
    FileReader *reader = &download->reader;
    /* The range starts with the last mail read, which shows whether the file is still the same. */
    guint64 from = pattern_test(&gzip, download->url) ? 0 : reader->position.last;
    HttpRequest request = {.url = download->url, .receiver = receive, .data = download};
    g_autoptr(GError) failure = NULL;
    gboolean complete = archive_client_get(download->client, request, download->group, from,
                                           &download->answer, &failure);
    long status = download->answer.status;
    if (download->spool_error)
        return error_propagate(error, g_steal_pointer(&download->spool_error));
    if (complete) {
        reader->position_lost = status == STATUS_BAD_RANGE;
        return reader->position_lost || status == STATUS_UNCHANGED ||
               read_spool(download, from, TRUE, error);
    }
    g_autoptr(GError) damage = NULL; /* a partial download is expected to look damaged */
    if (download->received)
        read_spool(download, from, FALSE, &damage);
    reader->position_lost = FALSE;
    return error_propagate(error, g_error_copy(sink_caused(damage) ? damage : failure));
}

gboolean remote_file_read(ArchiveClient *client, const char *url, const char *group, gint64 since,
                          GError **error)
{
    g_autofree char *shown = url_without_login(url);
    for (gboolean restarted = FALSE;;) {
        MboxPosition before = cursor_position(client->cursor, group);
        g_auto(Download) download = {.client = client, .url = url, .group = group};
        download.reader = (FileReader){.sink = client->cursor->sink,
                                       .since = since,
                                       .name = shown,
                                       .retried = TRUE,
                                       .position = before,
                                       .on_mail_read = on_mail_read,
                                       .data = &download};
        g_autoptr(GError) failure = NULL;
        gboolean good = try_once(&download, &failure);
        if (good && !download.reader.position_lost)
            return TRUE;
        if (good && restarted)
            return error_set(error, ERROR_TEMPORARY, "%s keeps changing; try again later", shown);
        if (good) { /* the archive was rebuilt */
            cursor_drop(client->cursor, group);
            restarted = TRUE;
            continue;
        }
        if (download.reader.position.count > before.count)
            client->tries = 0;
        if (!archive_client_retry(client, &failure))
            return error_propagate(error, g_steal_pointer(&failure));
    }
}
