#include "source/imap/imap.h"

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "source/imap/login.h"
#include "source/imap/query.h"
#include "source/imap/unreadable.h"

#define GROUP "imap"
#define SEARCH_MAILS 20000

/* Large batches save round trips, but a failure loses more of them. So they grow while all is
 * well. */
#define SMALL_BATCH 500
#define LARGE_BATCH 4000

typedef struct {
    ImapReader reader;
    Cursor *cursor;
    guint32 last_uid; /* each mail up to this UID has been read, or is recorded as unreadable */
} ImapScan;

static gboolean save(ImapScan *scan, guint32 uid, GError **error)
{
    if (uid > scan->last_uid || !g_key_file_has_group(scan->cursor->values, GROUP)) {
        scan->last_uid = MAX(scan->last_uid, uid);
        cursor_set_number(scan->cursor, GROUP, "validity", scan->reader.session->validity);
        cursor_set_number(scan->cursor, GROUP, "uid", scan->last_uid);
        cursor_set_number(scan->cursor, GROUP, "since", scan->reader.since);
    }
    return cursor_save(scan->cursor, error);
}

/* After a small batch has failed, its mails are tried one by one. After a large one, those that
 * were not read are left to the caller. */
static gboolean recover_batch(ImapScan *scan, const guint32 *uids, guint count, const GError *fault,
                              GError **error)
{
    ImapReader *reader = &scan->reader;
    if (!sink_caused(fault))
        save(scan, reader->last_uid_read, NULL); /* `fault` is the one to report */
    if (!imap_login_recover(reader->session, fault, error))
        return FALSE;
    for (guint i = 0; count <= SMALL_BATCH && i < count; i++)
        if (uids[i] > scan->last_uid &&
            (!imap_unreadable_try(reader, scan->cursor, uids[i], error) ||
             !save(scan, uids[i], error)))
            return FALSE;
    return TRUE;
}

static gboolean read_batches(ImapScan *scan, const guint32 *uids, guint total, GError **error)
{
    for (guint done = 0, size = SMALL_BATCH; done < total;) {
        progress_update(scan->reader.name, done, total);
        guint count = MIN(total - done, size);
        g_autoptr(GError) fault = NULL;
        if (imap_download(&scan->reader, uids + done, count, &fault)
                ? !save(scan, uids[done + count - 1], error)
                : !recover_batch(scan, uids + done, count, fault, error))
            return FALSE;
        size = fault ? SMALL_BATCH : MIN(2 * size, LARGE_BATCH);
        while (done < total && uids[done] <= scan->last_uid)
            done++;
    }
    return TRUE;
}

/* Searches one range of UIDs at a time, since libetpan takes about 100 bytes for each UID found. */
static gboolean list_new_mail(ImapScan *scan, GArray *uids, GError **error)
{
    ImapSession *session = scan->reader.session;
    guint64 first = (guint64)scan->last_uid + 1;
    guint64 span = session->next_uid > first ? session->next_uid - first : 0;
    guint64 step = MAX(span / (session->count / SEARCH_MAILS + 1) + 1, SEARCH_MAILS);
    for (guint64 last = 0; session->count > 0 && first <= G_MAXUINT32; first = last + 1) {
        last = first + step < session->next_uid ? first + step - 1 : G_MAXUINT32;
        if (!imap_query_search(session, first, last, scan->reader.since, uids, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_new(ImapScan *scan, GError **error)
{
    guint32 newest = MAX(scan->reader.session->next_uid, 1) - 1;
    g_autoptr(GArray) uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    return list_new_mail(scan, uids, error) &&
           read_batches(scan, (const guint32 *)uids->data, uids->len, error) &&
           save(scan, newest, error);
}

/* A folder that is restored from a backup keeps its UIDVALIDITY, but its next UID is lower. */
static gboolean cursor_fits(Cursor *cursor, const ImapSession *session, gint64 since)
{
    return cursor_covers(cursor, GROUP, since) &&
           cursor_number(cursor, GROUP, "validity") == session->validity &&
           (!session->next_uid || cursor_number(cursor, GROUP, "uid") < session->next_uid);
}

static gboolean read_folder(const SourceRequest *request, ImapSession *session, GError **error)
{
    Cursor *cursor = request->cursor;
    if (!imap_login(session, error))
        return FALSE;
    if (!cursor_fits(cursor, session, request->since)) {
        cursor_drop(cursor, GROUP);
        imap_unreadable_forget(cursor);
    }
    const char *name = request->source->name ? request->source->name : session->url.host;
    ImapScan scan = {
        .reader = {.session = session, .sink = cursor->sink, .since = request->since, .name = name},
        .cursor = cursor,
        .last_uid = cursor_number(cursor, GROUP, "uid")};
    return imap_unreadable_retry(&scan.reader, cursor, error) && read_new(&scan, error);
}

gboolean imap_read(const SourceRequest *request, GError **error)
{
    Cursor *cursor = request->cursor;
    gint64 start = g_get_monotonic_time();
    g_autoptr(ImapSession) session = imap_session_new(&request->source->account, error);
    if (!session || !cursor_check_pause(cursor, request->now, error))
        return FALSE;
    g_autoptr(GError) fault = NULL;
    /* A long read may outlast several tokens, but each new one must bring progress. */
    for (gint64 expired_at = -1; !read_folder(request, session, &fault); g_clear_error(&fault)) {
        gint64 uid = cursor_number(cursor, GROUP, "uid");
        if (session->refusal.wait)
            cursor_pause(cursor, request->now + (g_get_monotonic_time() - start) / G_USEC_PER_SEC,
                         session->refusal.wait);
        if (session->refusal.kind != IMAP_REFUSAL_EXPIRED || uid <= expired_at)
            return error_propagate(error, g_steal_pointer(&fault));
        expired_at = uid;
    }
    return TRUE;
}

char *imap_check(const SourceConfig *source, GError **error)
{
    g_autoptr(ImapSession) session = imap_session_new(&source->account, error);
    if (!session || !imap_login(session, error))
        return NULL;
    return g_strdup_printf("%s holds %u mail%s", session->url.folder, session->count,
                           text_plural(session->count));
}

char *imap_describe(const Cursor *cursor)
{
    guint32 uid = cursor_number(cursor, GROUP, "uid");
    gsize unreadable = imap_unreadable_count(cursor);
    if (unreadable)
        return g_strdup_printf("up to UID %u, but for %zu unreadable mail%s", uid, unreadable,
                               text_plural((gint64)unreadable));
    return uid ? g_strdup_printf("up to UID %u", uid) : NULL;
}
