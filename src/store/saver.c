#include "store/saver.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"

/* A batch takes all the mail that waits, so a slow disk gets fewer commits. */
#define BATCH_MIN_BYTES MIB
#define BATCH_MAX_BYTES (4 * MIB)

struct Saver {
    BatchWriter write;
    gpointer data;
    GThread *thread;

    GMutex mutex; /* guards the fields below */
    GCond changed;
    MailBatch waiting;
    gsize bytes; /* of `waiting` */
    /* ParsedMail *: the thread that made them frees them, or both would wait for its heap. */
    GPtrArray *written;
    gboolean is_ending;
    GError *failure;
};

static gboolean is_due(const Saver *saver)
{
    return saver->bytes >= BATCH_MIN_BYTES || saver->waiting.cursor || saver->is_ending;
}

/* Returns whether more may follow. */
static gboolean write_next(Saver *saver)
{
    g_mutex_lock(&saver->mutex);
    while (!is_due(saver))
        g_cond_wait(&saver->changed, &saver->mutex);
    MailBatch batch = saver->waiting;
    gboolean is_last = saver->is_ending;
    saver->waiting = (MailBatch){.mails = list_new(parsed_mail_free)};
    saver->bytes = 0;
    g_cond_signal(&saver->changed);
    g_mutex_unlock(&saver->mutex);

    GError *error = NULL;
    if (batch.mails->len || batch.skipped || batch.cursor)
        saver->write(&batch, saver->data, &error);
    g_free(batch.cursor);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&saver->mutex);
    g_ptr_array_extend_and_steal(saver->written, batch.mails);
    saver->failure = error;
    g_cond_signal(&saver->changed);
    return !is_last && !error;
}

static gpointer write_all(gpointer saver)
{
    while (write_next(saver))
        ;
    return NULL;
}

Saver *saver_new(BatchWriter write, gpointer data)
{
    Saver *saver = g_new(Saver, 1);
    *saver = (Saver){write, data, .waiting = {.mails = list_new(parsed_mail_free)},
                     .written = list_new(parsed_mail_free)};
    g_mutex_init(&saver->mutex);
    g_cond_init(&saver->changed);
    saver->thread = g_thread_new("save", write_all, saver);
    return saver;
}

/* The mutex must be held. A signal costs a system call, so only the first is sent. */
static gboolean hand_over(Saver *saver, gboolean was_due, GError **error)
{
    g_ptr_array_set_size(saver->written, 0);
    if (!was_due && is_due(saver))
        g_cond_signal(&saver->changed);
    while (saver->bytes >= BATCH_MAX_BYTES && !saver->failure)
        g_cond_wait(&saver->changed, &saver->mutex);
    return error_propagate(error, saver->failure ? g_error_copy(saver->failure) : NULL);
}

gboolean saver_add_mails(Saver *saver, GPtrArray *mails, GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&saver->mutex);
    gboolean was_due = is_due(saver);
    EACH (const ParsedMail, parsed, mails)
        saver->bytes += parsed_mail_size(parsed);
    saver->waiting.skipped += mails->len == 0;
    g_ptr_array_extend_and_steal(saver->waiting.mails, mails);
    return hand_over(saver, was_due, error);
}

gboolean saver_add_cursor(Saver *saver, const char *cursor, GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&saver->mutex);
    gboolean was_due = is_due(saver);
    text_replace(&saver->waiting.cursor, g_strdup(cursor));
    return hand_over(saver, was_due, error);
}

void saver_count_skipped(Saver *saver)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&saver->mutex);
    saver->waiting.skipped++;
}

gboolean saver_finish(Saver *saver, GError **error)
{
    g_mutex_lock(&saver->mutex);
    saver->is_ending = TRUE;
    g_cond_signal(&saver->changed);
    g_mutex_unlock(&saver->mutex);
    g_thread_join(saver->thread);

    GError *failure = saver->failure;
    g_ptr_array_unref(saver->written);
    g_ptr_array_unref(saver->waiting.mails);
    g_free(saver->waiting.cursor);
    g_cond_clear(&saver->changed);
    g_mutex_clear(&saver->mutex);
    g_free(saver);
    return error_propagate(error, failure);
}
