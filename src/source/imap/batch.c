#include "source/imap/batch.h"

#include "base/limits.h"
#include "mail/triage.h"
#include "source/handover.h"
#include "source/imap/query.h"

/* Mail that outgrows these is fetched again alone. That bounds memory without asking for sizes,
 * which a server may have to read every mail to the end for. */
#define HEADER_BYTES (32 * KIB)
#define BODY_BYTES (64 * KIB)
#define MAILS_PER_FETCH 64

typedef struct {
    gsize wanted;
    gboolean fetched;
    GString *bytes; /* NULL once fetched: it has to be fetched alone */
    gint64 arrival;
} FetchSlot;

typedef struct {
    ImapReader *reader;
    FetchSlot slots[IMAP_BATCH_MAILS];
    FetchSlot *asked[MAILS_PER_FETCH]; /* for the fetch under way */
} Batch;

static void clear_batch(Batch *batch)
{
    for (gsize i = 0; i < IMAP_BATCH_MAILS; i++)
        if (batch->slots[i].bytes)
            g_string_free(batch->slots[i].bytes, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, clear_batch)

static GString *join(const ImapPiece *piece)
{
    GString *mail = g_string_sized_new(piece->header_length + piece->body_length);
    g_string_append_len(mail, piece->header, (gssize)piece->header_length);
    g_string_append_len(mail, piece->body, (gssize)piece->body_length);
    return mail;
}

static gboolean take_start(const ImapPiece *piece, guint index, gpointer data,
                           G_GNUC_UNUSED GError **error)
{
    Batch *batch = data;
    g_autoptr(GString) start = join(piece);
    /* Some servers leave out the empty line after chosen fields. */
    gsize end = piece->header_length;
    if (end > 2 && !memmem(start->str + end - 3, 3, "\n\r\n", 3) && start->str[end - 2] != '\n')
        g_string_insert(start, (gssize)end, "\r\n");
    if (end < HEADER_BYTES)
        batch->slots[index].wanted =
            source_sink_wanted(batch->reader->sink, start->str, start->len);
    return TRUE;
}

static gboolean take_part(const ImapPiece *piece, guint index, gpointer data,
                          G_GNUC_UNUSED GError **error)
{
    FetchSlot *slot = ((Batch *)data)->asked[index];
    slot->arrival = piece->arrival;
    if (piece->header_length < HEADER_BYTES &&
        (piece->body_length < BODY_BYTES || slot->wanted <= BODY_BYTES))
        slot->bytes = join(piece);
    return TRUE;
}

static gboolean take_whole(const ImapPiece *piece, G_GNUC_UNUSED guint index, gpointer data,
                           GError **error)
{
    ImapReader *reader = data;
    g_autofree char *place = g_strdup_printf("source %s, UID %u", reader->name, piece->uid);
    RawMail mail = {piece->body, piece->body_length, .arrival = piece->arrival, .place = place};
    reader->sink_failed = !source_sink_mail(reader->sink, reader->since, mail, error);
    reader->last_handed = piece->uid;
    return !reader->sink_failed;
}

static gsize body_bytes_for(const FetchSlot *slot)
{
    /* The sink may look at the start again. */
    return slot->wanted ? CLAMP(slot->wanted, TRIAGE_BODY_BYTES, BODY_BYTES) : 0;
}

/* Fetches the mail at `first`, and with it later ones of which as much is wanted. */
static gboolean fetch_alike(Batch *batch, const guint32 *uids, guint first, guint count,
                            GError **error)
{
    ImapExtent extent = {FALSE, HEADER_BYTES, body_bytes_for(&batch->slots[first])};
    guint32 chosen[MAILS_PER_FETCH];
    guint length = 0;
    for (guint i = first; i < count && length < MAILS_PER_FETCH; i++) {
        if (body_bytes_for(&batch->slots[i]) != extent.body_bytes)
            continue;
        batch->slots[i].fetched = TRUE;
        batch->asked[length] = &batch->slots[i];
        chosen[length++] = uids[i];
    }
    return imap_query_fetch(batch->reader->session, chosen, length, extent, take_part, batch,
                            error);
}

static gboolean hand_over(ImapReader *reader, guint32 uid, FetchSlot *slot, GError **error)
{
    g_autoptr(GString) bytes = g_steal_pointer(&slot->bytes);
    if (!bytes) {
        ImapExtent whole = {.body_bytes = LIMIT_MAIL_BYTES + 1};
        return imap_query_fetch(reader->session, &uid, 1, whole, take_whole, reader, error);
    }
    ImapPiece piece = {uid, slot->arrival, .body = bytes->str, .body_length = bytes->len};
    return take_whole(&piece, 0, reader, error);
}

gboolean imap_batch_read(ImapReader *reader, const guint32 *uids, guint count, GError **error)
{
    g_auto(Batch) batch = {.reader = reader};
    for (guint i = 0; i < count; i++)
        batch.slots[i].wanted = TRIAGE_WHOLE;
    ImapExtent start = {TRUE, HEADER_BYTES, TRIAGE_BODY_BYTES};
    if (reader->sink->wanted &&
        !imap_query_fetch(reader->session, uids, count, start, take_start, &batch, error))
        return FALSE;
    for (guint i = 0; i < count; i++) {
        FetchSlot *slot = &batch.slots[i];
        if (slot->wanted && ((!slot->fetched && !fetch_alike(&batch, uids, i, count, error)) ||
                             !hand_over(reader, uids[i], slot, error)))
            return FALSE;
    }
    return TRUE;
}
