#include "source/file/local_file.h"

#include "base/cleanup.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/moment.h"
#include "base/progress.h"
#include "source/file/mail_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <string.h>
#include <unistd.h>

#define GROUP "file"
#define BATCH_MAILS 5000
#define SAMPLES 64
#define SAMPLE_BYTES (16 * KIB)
#define RECENT_SECONDS MINUTE
#define STALE_LOCK_SECONDS (10 * MINUTE)

typedef struct {
    int descriptor;
    struct stat status; /* from before reading, so that the next run sees a later change */
    Cursor *cursor;
    gboolean watched; /* the file is a configured source, so later runs read it again */
} LocalFile;

gboolean local_file_fail(const char *path, GError **error)
{
    return error_set(error, errno == ENOENT || errno == ENOTDIR ? ERROR_NO_INPUT : ERROR_IO,
                     "cannot read %s: %s", path, g_strerror(errno));
}

FILE *local_file_open_temporary(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "botdigest-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    if (descriptor < 0)
        return NULL;
    unlink(path);
    return fdopen(descriptor, "w+");
}

gboolean local_file_fail_temporary(GError **error)
{
    return error_set(error, ERROR_IO, "cannot write in %s: %s; make room there, or set TMPDIR",
                     g_get_tmp_dir(), g_strerror(errno));
}

gint64 local_file_clock(void)
{
    return g_get_real_time();
}

gint64 local_file_changed(const struct stat *status)
{
    return status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
}

FILE *local_file_open(const char *path, struct stat *status, GError **error)
{
    g_autoptr(FILE) stream =
        strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
    if (stream && fstat(fileno(stream), status) == 0)
        return g_steal_pointer(&stream);
    local_file_fail(path, error);
    return NULL;
}

/* Delivery agents lock an mbox with fcntl or a .lock file. This tests both, and takes no lock. */
static TailState tail_of(const char *path, int descriptor, const struct stat *status)
{
    gint64 age = local_file_clock() / G_USEC_PER_SEC - status->st_mtime;
    if (!S_ISREG(status->st_mode) || ABS(age) > STALE_LOCK_SECONDS)
        return TAIL_WHOLE;
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    g_autofree char *dot_lock = g_strconcat(path, ".lock", NULL);
    if ((fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK) ||
        g_file_test(dot_lock, G_FILE_TEST_EXISTS))
        return TAIL_CUT;
    return ABS(age) < RECENT_SECONDS ? TAIL_RECENT : TAIL_WHOLE;
}

/* Returns a checksum of the first `length` bytes. Past 1 MiB, it covers evenly spaced blocks. */
static gint64 fingerprint(int descriptor, guint64 length)
{
    guint64 stride = MAX(length / SAMPLES, SAMPLE_BYTES);
    guint32 sum = 0;
    for (guint64 at = 0; at < length; at += stride) {
        char block[SAMPLE_BYTES];
        gssize count = pread(descriptor, block, MIN(sizeof block, length - at), (off_t)at);
        sum = libdeflate_crc32(sum, block, MAX(count, 0));
    }
    return (gint64)sum;
}

static void record_position(const FileReader *reader, gboolean complete)
{
    const LocalFile *file = reader->data;
    if (!file->watched)
        return;
    MboxPosition position = reader->resumable ? reader->position : (MboxPosition){0};
    gint64 covered = reader->resumable ? (gint64)position.end : file->status.st_size;
    cursor_set_number(file->cursor, GROUP, "since", reader->since);
    cursor_set_position(file->cursor, GROUP, &position);
    cursor_set_number(file->cursor, GROUP, "covered", covered);
    cursor_set_number(file->cursor, GROUP, "fingerprint", fingerprint(file->descriptor, covered));
    cursor_set_number(file->cursor, GROUP, "size", file->status.st_size);
    cursor_set_number(file->cursor, GROUP, "changed", local_file_changed(&file->status));
    cursor_set_number(file->cursor, GROUP, "complete", complete);
}

static gboolean on_mail_read(FileReader *reader, GError **error)
{
    const LocalFile *file = reader->data;
    if (reader->position.count % 100 == 0)
        progress_update(reader->name, reader->position.end / KIB,
                        reader->resumable ? file->status.st_size / KIB : 0);
    if (reader->position.count % BATCH_MAILS != 0)
        return TRUE;
    record_position(reader, FALSE);
    return cursor_flush(file->cursor, error);
}

static gboolean is_unchanged(const LocalFile *file)
{
    return cursor_number(file->cursor, GROUP, "size") == file->status.st_size &&
           cursor_number(file->cursor, GROUP, "changed") == local_file_changed(&file->status);
}

/* A file that has changed without growing was rewritten, even if its fingerprint is the same. */
static gboolean cursor_fits(const LocalFile *file, gint64 since)
{
    Cursor *cursor = file->cursor;
    return cursor_covers(cursor, GROUP, since) &&
           (is_unchanged(file) || file->status.st_size > cursor_number(cursor, GROUP, "size")) &&
           fingerprint(file->descriptor, cursor_number(cursor, GROUP, "covered")) ==
               cursor_number(cursor, GROUP, "fingerprint");
}

static gboolean read_from(MboxPosition position, FileReader *reader, GError **error)
{
    const LocalFile *file = reader->data;
    Input *input = input_from_descriptor(file->descriptor);
    reader->position = position;
    if (file->watched)
        input->offset = MAX(lseek(file->descriptor, (off_t)position.last, SEEK_SET), 0);
    return mail_file_read(input, reader, error);
}

gboolean local_file_read(const SourceRequest *request, GError **error)
{
    const SourceConfig *source = request->source;
    Cursor *cursor = request->cursor;
    const char *path = source->account.url;
    LocalFile file = {.cursor = cursor};
    g_autoptr(FILE) stream = local_file_open(path, &file.status, error);
    if (!stream)
        return FALSE;
    file.descriptor = fileno(stream);
    file.watched = source->name && S_ISREG(file.status.st_mode);
    if (!file.watched || !cursor_fits(&file, request->since))
        cursor_drop(cursor, GROUP);
    if (is_unchanged(&file) && cursor_number(cursor, GROUP, "complete"))
        return TRUE;

    FileReader reader = {.sink = cursor->sink,
                         .since = request->since,
                         .name = strcmp(path, "-") == 0 ? "standard input" : path,
                         .tail = file.watched ? tail_of(path, file.descriptor, &file.status)
                                              : TAIL_WHOLE,
                         .on_mail_read = on_mail_read,
                         .data = &file};
    g_autoptr(GError) failure = NULL;
    if (read_from(cursor_position(cursor, GROUP), &reader, &failure) && reader.position_lost)
        read_from((MboxPosition){0}, &reader, &failure);
    if (sink_caused(failure))
        return error_propagate(error, g_steal_pointer(&failure));
    if (reader.empty && !source->name)
        return mail_file_fail_empty(reader.name, error);
    record_position(&reader, !failure && !reader.unfinished && reader.tail != TAIL_CUT);
    cursor_flush(cursor, failure ? NULL : &failure);
    return error_propagate(error, g_steal_pointer(&failure));
}

gboolean local_file_read_all(FileReader *reader, gboolean watched, GError **error)
{
    struct stat status;
    g_autoptr(FILE) stream = local_file_open(reader->name, &status, error);
    if (!stream)
        return FALSE;
    if (watched && !reader->single)
        reader->tail = tail_of(reader->name, fileno(stream), &status);
    return mail_file_read(input_from_descriptor(fileno(stream)), reader, error);
}

static gboolean stop_at_first_mail(G_GNUC_UNUSED const RawMail *mail, G_GNUC_UNUSED gpointer data,
                                   GError **error)
{
    return error_set(error, ERROR_REFUSED, "one mail is enough");
}

char *local_file_check(const SourceConfig *source, GError **error)
{
    const char *path = source->account.url;
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return g_strdup("a stream, which cannot be tried without using it up");
    SourceSink sink = {.mail = stop_at_first_mail};
    FileReader reader = {.sink = &sink, .name = path};
    g_autoptr(GError) failure = NULL;
    if (!local_file_read_all(&reader, FALSE, &failure) && !sink_caused(failure)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    g_autofree char *size = g_format_size(status.st_size);
    return reader.empty ? g_strdup_printf("%s is empty", path)
                        : g_strdup_printf("%s holds %s of mail", path, size);
}

char *local_file_describe(const Cursor *cursor)
{
    if (!g_key_file_has_group(cursor->values, GROUP))
        return NULL;
    guint64 count = cursor_position(cursor, GROUP).count;
    if (count)
        return g_strdup_printf("up to mail %" G_GUINT64_FORMAT, count);
    return g_strdup(cursor_number(cursor, GROUP, "complete") ? "all of the file" : "at the start");
}
