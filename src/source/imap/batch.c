#include "source/imap/batch.h"

#include "base/error.h"
#include "base/limits.h"
#include "mail/triage.h"
#include "source/imap/login.h"
#include "source/imap/query.h"

/* A mail that exceeds these limits is fetched again by itself. This bounds memory without asking
 * for sizes, which a server may have to compute by reading every mail. */
#define HEADER_BYTES (32 * KIB)
#define BODY_BYTES (64 * KIB)
#define BODY_BYTES_PER_FETCH (4 * MIB)

typedef struct {
    gsize wanted;
    gboolean fetched;
    GString *bytes; /* if still NULL after the fetch, the mail must be fetched by itself */
    gint64 arrival;
} FetchSlot;

typedef struct {
    ImapReader *reader;
    FetchSlot slots[IMAP_BATCH_MAILS];
    FetchSlot *requested[IMAP_BATCH_MAILS]; /* the slots of the current fetch */
} FetchBatch;

static void clear_batch(FetchBatch *batch)
{
    for (gsize i = 0; i < IMAP_BATCH_MAILS; i++)
        if (batch->slots[i].bytes)
            g_string_free(batch->slots[i].bytes, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FetchBatch, clear_batch)

static GString *join(const ImapPart *part)
{
    GString *mail = g_string_sized_new(part->header_length + part->body_length);
    g_string_append_len(mail, part->header, (gssize)part->header_length);
    g_string_append_len(mail, part->body, (gssize)part->body_length);
    return mail;
}

static gboolean on_start(const ImapPart *part, guint index, gpointer data,
                         G_GNUC_UNUSED GError **error)
{
    FetchBatch *batch = data;
    g_autoptr(GString) start = join(part);
    /* Some servers leave out the empty line after chosen fields. */
    gsize end = part->header_length;
    if (end > 2 && !memmem(start->str + end - 3, 3, "\n\r\n", 3) && start->str[end - 2] != '\n')
        g_string_insert(start, (gssize)end, "\r\n");
    if (end < HEADER_BYTES)
        batch->slots[index].wanted = sink_wanted(batch->reader->sink, start->str, start->len);
    return TRUE;
}

static gsize body_bytes_for(const FetchSlot *slot)
{
    /* The sink may look at the start again. */
    return slot->wanted ? CLAMP(slot->wanted, TRIAGE_BODY_BYTES, BODY_BYTES) : 0;
}

static gboolean on_part(const ImapPart *part, guint index, gpointer data,
                        G_GNUC_UNUSED GError **error)
{
    FetchBatch *batch = data;
    FetchSlot *slot = batch->requested[index];
    slot->arrival = part->arrival;
    if (part->header_length >= HEADER_BYTES)
        return TRUE;
    g_autoptr(GString) bytes = join(part);
    gsize asked = body_bytes_for(slot);
    gboolean is_cut = part->body_length >= asked;
    if (is_cut && slot->wanted == asked)
        slot->wanted = MAX(sink_wanted(batch->reader->sink, bytes->str, bytes->len), asked);
    if (!is_cut || slot->wanted <= asked)
        slot->bytes = g_steal_pointer(&bytes);
    else if (asked < BODY_BYTES)
        slot->fetched = FALSE;
    return TRUE;
}

static gboolean on_whole(const ImapPart *part, G_GNUC_UNUSED guint index, gpointer data,
                         GError **error)
{
    ImapReader *reader = data;
    g_autofree char *place = g_strdup_printf("source %s, UID %u", reader->name, part->uid);
    RawMail mail = {part->body, part->body_length, .arrival = part->arrival, .place = place};
    return sink_put_mail(reader->sink, reader->since, mail, error);
}

/* Fetches the mail at `first`, together with later mails of which the same amount is wanted. */
static gboolean fetch_same_size(FetchBatch *batch, const guint32 *uids, guint first, guint count,
                                GError **error)
{
    ImapExtent extent = {FALSE, HEADER_BYTES, body_bytes_for(&batch->slots[first])};
    guint32 chosen[IMAP_BATCH_MAILS];
    guint length = 0;
    for (guint i = first; i < count && length < BODY_BYTES_PER_FETCH / extent.body_bytes; i++) {
        if (batch->slots[i].fetched || body_bytes_for(&batch->slots[i]) != extent.body_bytes)
            continue;
        batch->slots[i].fetched = TRUE;
        batch->requested[length] = &batch->slots[i];
        chosen[length++] = uids[i];
    }
    return imap_query_fetch(batch->reader->session, chosen, length, extent, on_part, batch, error);
}

static gboolean put_mail(ImapReader *reader, guint32 uid, FetchSlot *slot, GError **error)
{
    g_autoptr(GString) bytes = g_steal_pointer(&slot->bytes);
    if (!bytes) {
        ImapExtent whole = {.body_bytes = LIMIT_MAIL_BYTES + 1};
        return imap_query_fetch(reader->session, &uid, 1, whole, on_whole, reader, error);
    }
    ImapPart part = {uid, slot->arrival, .body = bytes->str, .body_length = bytes->len};
    return on_whole(&part, 0, reader, error);
}

gboolean imap_batch_read(ImapReader *reader, const guint32 *uids, guint count, GError **error)
{
    g_auto(FetchBatch) batch = {.reader = reader};
    for (guint i = 0; i < count; i++)
        batch.slots[i].wanted = TRIAGE_WHOLE;
    ImapExtent start = {TRUE, HEADER_BYTES, TRIAGE_BODY_BYTES};
    if (reader->sink->wanted &&
        !imap_query_fetch(reader->session, uids, count, start, on_start, &batch, error))
        return FALSE;
    for (guint i = 0; i < count; i++) {
        FetchSlot *slot = &batch.slots[i];
        while (slot->wanted && !slot->fetched)
            if (!fetch_same_size(&batch, uids, i, count, error))
                return FALSE;
        if (!(slot->wanted ? put_mail(reader, uids[i], slot, error) : sink_skip_mail(reader->sink)))
            return FALSE;
        reader->last_uid_read = MAX(reader->last_uid_read, uids[i]);
    }
    return TRUE;
}

gboolean imap_batch_recover(ImapSession *session, GError *fault, GError **error)
{
    if (!g_error_matches(fault, BOTDIGEST_ERROR, ERROR_REFUSED))
        return error_propagate(error, fault);
    g_error_free(fault);
    return imap_login_recover(session, error);
}
