#include "source/imap/unreadable.h"

#include "base/error.h"
#include "source/imap/login.h"
#include "source/imap/query.h"

#define GROUP "unreadable" /* its keys are the UIDs */
#define UNREADABLE_MAX 100
#define FAILED_RETRIES_MAX 3 /* in one run, since each may cost a login */
#define NEARBY_UIDS 5000
#define PROBES 3
#define PROBE_BYTES 256

gsize imap_unreadable_count(const Cursor *cursor)
{
    gsize count = 0;
    g_strfreev(g_key_file_get_keys(cursor->values, GROUP, &count, NULL));
    return count;
}

void imap_unreadable_forget(Cursor *cursor)
{
    cursor_drop(cursor, GROUP);
}

static gboolean is_listed(const Cursor *cursor, guint32 uid)
{
    g_autofree char *key = g_strdup_printf("%u", uid);
    return cursor_number(cursor, GROUP, key) != 0;
}

static void set_listed(Cursor *cursor, guint32 uid, gboolean listed)
{
    g_autofree char *key = g_strdup_printf("%u", uid);
    cursor_set_text(cursor, GROUP, key, NULL); /* so that it moves to the end */
    if (listed)
        cursor_set_number(cursor, GROUP, key, 1);
}

static gboolean still_exists(ImapSession *session, guint32 uid, gboolean *exists, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint32));
    gboolean good = imap_query_search(session, uid, uid, 0, found, error);
    *exists = found->len > 0;
    return good;
}

/* Asks for the start of the first, last and middle one of the mails near `uid`. Fails if the server
 * refuses them all. */
static gboolean check_server(ImapSession *session, const Cursor *cursor, guint32 uid,
                             GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!imap_query_search(session, uid - MIN(uid - 1, NEARBY_UIDS),
                           uid + MIN(G_MAXUINT32 - uid, NEARBY_UIDS), 0, found, error))
        return FALSE;
    guint32 *others = (guint32 *)found->data;
    guint count = 0;
    for (guint i = 0; i < found->len; i++)
        if (others[i] != uid && !is_listed(cursor, others[i]))
            others[count++] = others[i];
    const guint probes[PROBES] = {0, count - 1, count / 2};
    g_autoptr(GError) refusal = NULL;
    for (guint i = 0; i < MIN(count, PROBES); i++) {
        ImapExtent start = {.header_bytes = PROBE_BYTES, .body_to = PROBE_BYTES};
        if (refusal && !imap_login_recover(session, refusal, error))
            return FALSE;
        g_clear_error(&refusal);
        g_autoptr(GPtrArray) parts =
            imap_query_fetch(session, &others[probes[i]], 1, start, &refusal);
        if (parts)
            return TRUE;
    }
    if (!refusal || !g_error_matches(refusal, BOTDIGEST_ERROR, ERROR_REFUSED))
        return error_propagate(error, g_steal_pointer(&refusal));
    return error_set(error, ERROR_TEMPORARY,
                     "%s; it refuses other mails too, so try again later, or see its log",
                     refusal->message);
}

gboolean imap_unreadable_try(ImapReader *reader, Cursor *cursor, guint32 uid, GError **error)
{
    ImapSession *session = reader->session;
    g_autoptr(GError) refusal = NULL;
    gboolean exists = FALSE, known = is_listed(cursor, uid);
    if (!still_exists(session, uid, &exists, error))
        return FALSE;
    if (exists && !imap_download(reader, &uid, 1, &refusal) &&
        (!imap_login_recover(session, refusal, error) ||
         !still_exists(session, uid, &exists, error)))
        return FALSE;
    gboolean unreadable = refusal && exists;
    if (unreadable && !known && !check_server(session, cursor, uid, error))
        return FALSE;
    if (unreadable && !known && imap_unreadable_count(cursor) >= UNREADABLE_MAX)
        return error_set(error, ERROR_TEMPORARY,
                         "more than %d mails cannot be read (%s); see the server's log",
                         UNREADABLE_MAX, refusal->message);
    if (unreadable)
        g_log(G_LOG_DOMAIN, known ? G_LOG_LEVEL_MESSAGE : G_LOG_LEVEL_WARNING,
              "source %s, UID %u: %s; later runs try it again until it is mended or deleted",
              reader->name, uid, refusal->message);
    set_listed(cursor, uid, unreadable);
    return TRUE;
}

gboolean imap_unreadable_retry(ImapReader *reader, Cursor *cursor, GError **error)
{
    gsize count = 0;
    g_auto(GStrv) keys = g_key_file_get_keys(cursor->values, GROUP, &count, NULL);
    for (gsize i = 0, failed = 0; i < count && failed < FAILED_RETRIES_MAX; i++) {
        guint32 uid = g_ascii_strtoull(keys[i], NULL, 10);
        if (!imap_unreadable_try(reader, cursor, uid, error) || !cursor_save(cursor, error))
            return FALSE;
        failed += is_listed(cursor, uid);
    }
    return TRUE;
}
