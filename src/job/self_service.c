#include "job/self_service.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "job/routine.h"
#include "source/source.h"
#include "store/cursors.h"
#include "store/requests.h"
#include "subscribe/mailroom.h"

/* Whoever wrote longer before the mailbox was first read has stopped waiting for an answer. */
#define FIRST_READ_LOOKS_BACK (3 * DAY)

/* Mails wait here, so that no transaction is open while the source waits for the network. */
#define BATCH_MAILS 200

typedef struct {
    Desk desk;
    const SourceConfig *source;
    SourceState state;
    gint64 since;
    GPtrArray *batch; /* CommandMail * */
} Reading;

/* Acts on the batch and, unless `cursor` is NULL, moves the cursor with it. */
static gboolean flush(Reading *reading, const char *cursor, GError **error)
{
    Store *store = reading->desk.store;
    gboolean handled = TRUE;
    store_begin(store);
    EACH (const CommandMail, mail, reading->batch)
        handled = handled && mailroom_handle(&reading->desk, mail, error);
    g_ptr_array_set_size(reading->batch, 0);
    if (!handled) {
        store_rollback(store);
        return FALSE;
    }
    SourceState moved = reading->state;
    moved.cursor = cursor ? (char *)cursor : moved.cursor;
    cursors_put(store, reading->source->name, reading->source->account.url, &moved);
    requests_prune(store, reading->desk.now);
    if (!store_commit(store, error))
        return FALSE;
    text_replace(&reading->state.cursor, g_strdup(moved.cursor));
    return TRUE;
}

static gsize bytes_wanted(G_GNUC_UNUSED const char *start, G_GNUC_UNUSED gsize length)
{
    return COMMAND_MAIL_BYTES;
}

static gboolean take_mail(const RawMail *raw, gpointer data, GError **error)
{
    Reading *reading = data;
    g_autoptr(CommandMail) mail = command_mail_parse(raw->bytes, raw->length);
    gint64 time = mail->time ? mail->time : raw->arrival;
    if (time && time < reading->since) {
        g_info("%s: too old to act on", raw->place);
        return TRUE;
    }
    g_ptr_array_add(reading->batch, g_steal_pointer(&mail));
    return reading->batch->len < BATCH_MAILS || flush(reading, NULL, error);
}

static gboolean take_checkpoint(const char *cursor, gpointer data, GError **error)
{
    return flush(data, cursor, error);
}

static gboolean read_commands(Reading *reading, GError **error)
{
    const SourceConfig *source = reading->source;
    gint64 now = reading->desk.now;
    if (!reading->state.first_try)
        reading->state.first_try = now;
    if (source->since)
        moment_parse(source->since, reading->desk.config->digest.timezone, reading->state.first_try,
                     &reading->since, NULL);
    else
        reading->since = MIN(reading->state.first_try, now) - FIRST_READ_LOOKS_BACK;
    reading->since = MAX(reading->since, now - REQUESTS_MAIL_MEMORY);

    SourceSink sink = {bytes_wanted, take_mail, take_checkpoint, reading};
    g_autofree char *cursor = g_strdup(reading->state.cursor);
    GError *first = NULL, *fault = NULL;
    if (source_read(source, cursor, reading->since, &sink, &first) && flush(reading, NULL, &first))
        reading->state.last_read = now;
    text_replace(&reading->state.problem, first ? text_one_line(first->message) : NULL);
    flush(reading, NULL, &fault);
    error_keep_first(&first, fault);
    return error_pass_on(error, first);
}

gboolean self_service_read_mailbox(const Job *job, GError **error)
{
    const SourceConfig *source = NULL;
    EACH (const SourceConfig, each, job->config->sources)
        if (config_is_command_source(job->config, each))
            source = each;
    if (!source)
        return TRUE;
    if (!routine_check_sender(job->config, FALSE, error))
        return FALSE;
    g_autoptr(GPtrArray) batch = list_new(command_mail_free);
    Reading reading = {DESK_OF(job), source,
                       cursors_get(job->store, source->name, source->account.url), 0, batch};
    gboolean read = store_check(job->store, error) && read_commands(&reading, error);
    cursors_state_clear(&reading.state);
    if (!read)
        g_prefix_error(error, "source %s: ", source->name);
    return read;
}
