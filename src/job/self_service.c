#include "job/self_service.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "source/source.h"
#include "store/cursors.h"
#include "store/requests.h"
#include "subscribe/mail_handler.h"

/* The first read ignores older commands, whose senders no longer expect an answer. */
#define FIRST_READ_LOOKS_BACK (3 * DAY)

/* Mails wait here, so that no transaction is open while the source waits for the network. */
#define BATCH_MAILS 200

typedef struct {
    const Context *context;
    const SourceConfig *source;
    SourceState state;
    gint64 since;
    GPtrArray *batch; /* CommandMail * */
} MailboxReader;

/* Acts on the batch and, unless `cursor` is NULL, moves the cursor with it. */
static gboolean flush(const char *cursor, gpointer data, GError **error)
{
    MailboxReader *reader = data;
    Store *store = reader->context->store;
    gboolean handled = TRUE;
    store_begin(store);
    EACH (const CommandMail, mail, reader->batch)
        handled = handled && mail_handler_handle(reader->context, mail, error);
    g_ptr_array_set_size(reader->batch, 0);
    if (!handled) {
        store_rollback(store);
        return FALSE;
    }
    SourceState moved = reader->state;
    moved.cursor = cursor ? (char *)cursor : moved.cursor;
    cursors_put(store, reader->source->name, reader->source->account.url, &moved);
    requests_prune(store, reader->context->now);
    if (!store_commit(store, error))
        return FALSE;
    text_replace(&reader->state.cursor, g_strdup(moved.cursor));
    return TRUE;
}

static gsize bytes_wanted(G_GNUC_UNUSED const Headers *headers, G_GNUC_UNUSED gsize length,
                          G_GNUC_UNUSED const char *reporter)
{
    return COMMAND_MAIL_BYTES;
}

static gboolean take_mail(const RawMail *raw, gpointer data, GError **error)
{
    MailboxReader *reader = data;
    g_autoptr(CommandMail) mail = command_mail_parse(raw->bytes, raw->length);
    gint64 time = mail->time ? mail->time : raw->arrival;
    if (time && time < reader->since) {
        g_info("%s: too old to act on", raw->place);
        return TRUE;
    }
    g_info("%s: read from the command mailbox", raw->place);
    g_ptr_array_add(reader->batch, g_steal_pointer(&mail));
    return reader->batch->len < BATCH_MAILS || flush(NULL, reader, error);
}

static gboolean read_commands(MailboxReader *reader, GError **error)
{
    const SourceConfig *source = reader->source;
    gint64 now = reader->context->now;
    if (!reader->state.first_try)
        reader->state.first_try = now;
    if (source->since)
        moment_parse(source->since, reader->context->config->digest.timezone,
                     reader->state.first_try, &reader->since, NULL);
    else
        reader->since = MIN(reader->state.first_try, now) - FIRST_READ_LOOKS_BACK;
    reader->since = MAX(reader->since, now - REQUESTS_MAIL_MEMORY);

    SourceSink sink = {
        .wanted = bytes_wanted, .mail = take_mail, .checkpoint = flush, .data = reader};
    g_autofree char *cursor = g_strdup(reader->state.cursor);
    GError *first = NULL, *fault = NULL;
    if (source_read(source, cursor, reader->since, now, &sink, &first) &&
        flush(NULL, reader, &first))
        reader->state.last_read = now;
    text_replace(&reader->state.problem, first ? text_one_line(first->message) : NULL);
    flush(NULL, reader, &fault);
    error_keep_first(&first, fault);
    return error_propagate(error, first);
}

gboolean self_service_read_mailbox(const Context *context, GError **error)
{
    const SourceConfig *source = NULL;
    EACH (const SourceConfig, each, context->config->sources)
        if (config_is_command_source(context->config, each))
            source = each;
    if (!source)
        return TRUE;
    if (!config_check_sender(context->config, FALSE, error))
        return FALSE;
    g_autoptr(GPtrArray) batch = list_new(command_mail_free);
    MailboxReader reader = {
        context, source, cursors_get(context->store, source->name, source->account.url), 0, batch};
    gboolean read = store_check(context->store, error) && read_commands(&reader, error);
    cursors_state_clear(&reader.state);
    if (!read)
        g_prefix_error(error, "source %s: ", source->name);
    return read;
}
