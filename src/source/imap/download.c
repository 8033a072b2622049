/* Each fetch costs a round trip, so one fetch serves all mails of which the same extent is needed.
 * A mail that exceeds its extent is fetched again. This bounds memory without asking for sizes,
 * which a server may have to compute by reading every mail. */
#include "source/imap/download.h"

#include "base/limits.h"
#include "mail/triage.h"
#include "source/imap/query.h"

#define TRIAGE_HEADER_BYTES (4 * KIB)
#define HEADER_BYTES (32 * KIB)
#define BODY_BYTES (64 * KIB)
#define FETCH_BYTES (24 * MIB) /* if every mail fills its extent; tls.c allows 32 */
#define FETCH_RANGES 500       /* of UIDs, since servers limit the length of a command */

static const ImapExtent start = {TRUE, TRIAGE_HEADER_BYTES, 0, TRIAGE_BODY_BYTES};
static const ImapExtent whole = {.body_to = LIMIT_MAIL_BYTES + 1};
static const ImapExtent nothing = {0};

typedef struct {
    guint32 uid;
    ImapExtent needed; /* `nothing` once the mail is ready */
    ImapPart *part;    /* what has been fetched; NULL if the sink skips the mail */
} PendingMail;

static void clear_pending(gpointer mail)
{
    g_clear_pointer(&((PendingMail *)mail)->part, imap_query_free_part);
}

static gboolean is_same(ImapExtent a, ImapExtent b)
{
    return a.body_from == b.body_from && a.body_to == b.body_to;
}

static gsize body_length(const ImapPart *part)
{
    return part->bytes->len - part->header_length;
}

/* What to fetch next of a mail, after a fetch of `asked` has given `part`. */
static ImapExtent next_extent(const SourceSink *sink, ImapExtent asked, const ImapPart *part)
{
    if (is_same(asked, whole))
        return nothing;
    if (part->header_length >= asked.header_bytes)
        return whole;
    if (!asked.triage && body_length(part) < asked.body_to)
        return nothing;
    Headers headers = headers_of(part->bytes->str, part->bytes->len);
    gsize wanted = sink_wanted(sink, &headers, part->bytes->len);
    if (wanted <= (asked.triage ? 0 : asked.body_to))
        return nothing;
    return asked.body_to == BODY_BYTES ? whole
                                       : (ImapExtent){FALSE, HEADER_BYTES, asked.body_to,
                                                      CLAMP(wanted, asked.body_to + 1, BODY_BYTES)};
}

/* Takes `part`, which is the answer to what the mail needed. */
static void add_part(const SourceSink *sink, PendingMail *mail, ImapPart *part)
{
    ImapExtent asked = mail->needed;
    g_autoptr(ImapPart) earlier = mail->part;
    if (asked.body_from)
        g_string_insert_len(part->bytes, (gssize)part->header_length,
                            earlier->bytes->str + earlier->header_length,
                            (gssize)body_length(earlier));
    mail->part = part;
    mail->needed = next_extent(sink, asked, part);
    if (asked.triage && is_same(mail->needed, nothing))
        clear_pending(mail);
}

/* Fetches what mails[0] needs, for as many of `mails` as need the same and fit in one fetch. */
static gboolean fetch_alike(const ImapReader *reader, PendingMail *mails, guint count,
                            GError **error)
{
    ImapExtent extent = mails[0].needed;
    gsize most = FETCH_BYTES / (extent.header_bytes + extent.body_to);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autofree guint32 *uids = g_new(guint32, count);
    for (guint i = 0, ranges = 0; i < count && chosen->len < most && ranges < FETCH_RANGES; i++) {
        if (!is_same(mails[i].needed, extent))
            continue;
        ranges += !chosen->len || mails[i].uid != uids[chosen->len - 1] + 1;
        uids[chosen->len] = mails[i].uid;
        g_ptr_array_add(chosen, &mails[i]);
    }
    g_autoptr(GPtrArray) parts =
        imap_query_fetch(reader->session, uids, chosen->len, extent, error);
    for (guint i = 0; parts && i < parts->len; i++)
        add_part(reader->sink, chosen->pdata[i], g_steal_pointer(&parts->pdata[i]));
    return parts != NULL;
}

static gboolean put_mail(const ImapReader *reader, PendingMail *mail, GError **error)
{
    g_autoptr(ImapPart) part = g_steal_pointer(&mail->part);
    if (!part)
        return sink_skip_mail(reader->sink);
    g_autofree char *place = g_strdup_printf("source %s, UID %u", reader->name, mail->uid);
    RawMail raw = {part->bytes->str, part->bytes->len, .arrival = part->arrival, .place = place};
    return sink_put_mail(reader->sink, reader->since, raw, error);
}

gboolean imap_download(ImapReader *reader, const guint32 *uids, guint count, GError **error)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(PendingMail));
    g_array_set_clear_func(pending, clear_pending);
    for (guint i = 0; i < count; i++)
        g_array_append_vals(pending, &(PendingMail){uids[i], start, NULL}, 1);
    for (guint i = 0; i < count; i++) {
        PendingMail *mail = &g_array_index(pending, PendingMail, i);
        while (!is_same(mail->needed, nothing))
            if (!fetch_alike(reader, mail, count - i, error))
                return FALSE;
        if (!put_mail(reader, mail, error))
            return FALSE;
        reader->last_uid_read = MAX(reader->last_uid_read, mail->uid);
    }
    return TRUE;
}
