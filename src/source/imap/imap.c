#include "source/imap/imap.h"

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "source/imap/batch.h"
#include "source/imap/query.h"

#define GROUP "imap"
#define UNREADABLE_GROUP "unreadable" /* its keys are the UIDs to try again */
#define UNREADABLE_MAX 100
#define SEARCH_MAILS 20000

typedef struct {
    ImapReader reader;
    Cursor *cursor;
    guint32 last_uid; /* each mail up to this UID has been read, or is recorded as unreadable */
} ImapScan;

static GStrv unreadable_uids(const Cursor *cursor, gsize *count)
{
    *count = 0;
    return g_key_file_get_keys(cursor->values, UNREADABLE_GROUP, count, NULL);
}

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

/* Reads the mails. If the server refuses, sets *refusal and reconnects, because servers hang up
 * after a mail that they cannot read, and a new session shows what was expunged. */
static gboolean try_batch(ImapScan *scan, const guint32 *uids, guint count, GError **refusal,
                          GError **error)
{
    if (imap_batch_read(&scan->reader, uids, count, refusal))
        return TRUE;
    if (g_error_matches(*refusal, BOTDIGEST_ERROR, ERROR_REFUSED))
        return imap_session_reopen(scan->reader.session, error);
    return error_propagate(error, g_steal_pointer(refusal));
}

static gboolean still_exists(ImapScan *scan, guint32 uid, gboolean *exists, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint32));
    gboolean good = imap_query_search(scan->reader.session, uid, uid, 0, found, error);
    *exists = found->len > 0;
    return good;
}

static gboolean record_unreadable(ImapScan *scan, guint32 uid, const char *key,
                                  const GError *refusal, GError **error)
{
    gsize count = 0;
    g_strfreev(unreadable_uids(scan->cursor, &count));
    gboolean known = uid <= scan->last_uid;
    if (!known && count >= UNREADABLE_MAX)
        return error_set(error, ERROR_TEMPORARY,
                         "more than %d mails cannot be read (%s); see the server's log",
                         UNREADABLE_MAX, refusal->message);
    g_log(G_LOG_DOMAIN, known ? G_LOG_LEVEL_MESSAGE : G_LOG_LEVEL_WARNING,
          "source %s, UID %u: %s; it is tried again on each run until it is mended or deleted",
          scan->reader.name, uid, refusal->message);
    cursor_set_number(scan->cursor, UNREADABLE_GROUP, key, 1);
    return TRUE;
}

static gboolean read_alone(ImapScan *scan, guint32 uid, GError **error)
{
    g_autofree char *key = g_strdup_printf("%u", uid);
    g_autoptr(GError) refusal = NULL;
    gboolean exists = FALSE;
    if (!still_exists(scan, uid, &exists, error) ||
        (exists && !try_batch(scan, &uid, 1, &refusal, error)) ||
        (refusal && !still_exists(scan, uid, &exists, error)))
        return FALSE;
    if (!refusal || !exists)
        cursor_set_text(scan->cursor, UNREADABLE_GROUP, key, NULL);
    else if (!record_unreadable(scan, uid, key, refusal, error))
        return FALSE;
    return save(scan, uid, error);
}

static gboolean read_batch(ImapScan *scan, const guint32 *uids, guint count, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    if (!try_batch(scan, uids, count, &refusal, error))
        return FALSE;
    for (guint i = 0; refusal && i < count; i++)
        if (uids[i] > scan->reader.last_uid_read && !read_alone(scan, uids[i], error))
            return FALSE;
    return save(scan, uids[count - 1], error);
}

static gboolean retry_unreadable(ImapScan *scan, GError **error)
{
    gsize count = 0;
    g_auto(GStrv) uids = unreadable_uids(scan->cursor, &count);
    for (gsize i = 0; i < count; i++)
        if (!read_alone(scan, g_ascii_strtoull(uids[i], NULL, 10), error))
            return FALSE;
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
    if (!list_new_mail(scan, uids, error))
        return FALSE;
    for (guint done = 0; done < uids->len; done += IMAP_BATCH_MAILS) {
        progress_update(scan->reader.name, done, uids->len);
        if (!read_batch(scan, &g_array_index(uids, guint32, done),
                        MIN(uids->len - done, IMAP_BATCH_MAILS), error))
            return FALSE;
    }
    return save(scan, newest, error);
}

/* A folder that is restored from a backup keeps its UIDVALIDITY, but its next UID is lower. */
static gboolean cursor_fits(Cursor *cursor, const ImapSession *session, gint64 since)
{
    return cursor_covers(cursor, GROUP, since) &&
           cursor_number(cursor, GROUP, "validity") == session->validity &&
           (!session->next_uid || cursor_number(cursor, GROUP, "uid") < session->next_uid);
}

gboolean imap_read(const SourceRequest *request, GError **error)
{
    const SourceConfig *source = request->source;
    Cursor *cursor = request->cursor;
    g_autoptr(ImapSession) session = imap_session_open(&source->account, error);
    if (!session)
        return FALSE;
    if (!cursor_fits(cursor, session, request->since)) {
        cursor_drop(cursor, GROUP);
        cursor_drop(cursor, UNREADABLE_GROUP);
    }
    const char *name = source->name ? source->name : session->url.host;
    ImapScan scan = {
        .reader = {.session = session, .sink = cursor->sink, .since = request->since, .name = name},
        .cursor = cursor,
        .last_uid = cursor_number(cursor, GROUP, "uid")};
    return retry_unreadable(&scan, error) && read_new(&scan, error);
}

char *imap_check(const SourceConfig *source, GError **error)
{
    g_autoptr(ImapSession) session = imap_session_open(&source->account, error);
    return session ? g_strdup_printf("%s holds %u mail%s", session->url.folder, session->count,
                                     text_plural(session->count))
                   : NULL;
}

char *imap_describe(const Cursor *cursor)
{
    guint32 uid = cursor_number(cursor, GROUP, "uid");
    gsize unreadable = 0;
    g_strfreev(unreadable_uids(cursor, &unreadable));
    if (unreadable)
        return g_strdup_printf("up to UID %u, but for %zu unreadable mail%s", uid, unreadable,
                               text_plural((gint64)unreadable));
    return uid ? g_strdup_printf("up to UID %u", uid) : NULL;
}
