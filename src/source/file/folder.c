/* A list of all files read would make a cursor of megabytes. So the cursor holds the newest change
 * time seen, which the kernel sets on delivery whatever the file's name and mtime. It also holds a
 * summary of the earlier files, which shows when a file has appeared among them. */
#include "source/file/folder.h"

#include "base/error.h"
#include "base/moment.h"
#include "base/progress.h"
#include "base/text.h"
#include "source/file/folder_listing.h"
#include "source/file/local_file.h"
#include "source/file/mail_file.h"

#define GROUP "folder"
#define BATCH_FILES 5000
#define RECENT (HOUR * G_USEC_PER_SEC)
#define CLOCK_TICK ((gint64)2 * G_USEC_PER_SEC) /* the coarsest tick of a file system's clock */

/* A summary of the files that changed up to a given time. */
typedef struct {
    gint64 older;  /* how many changed more than RECENT before that time */
    gint64 recent; /* a hash of the others */
} FileSummary;

typedef struct {
    const SourceRequest *request;
    guint mail_files;
    gboolean unfinished; /* some file has to be read again */
    GError *failure;
} FolderReader;

static FileSummary summarize_files(const FolderListing *listing, gint64 newest)
{
    FileSummary summary = {0};
    for (guint i = 0; i < listing->files->len; i++) {
        const ListedFile *file = &g_array_index(listing->files, ListedFile, i);
        if (file->changed <= newest - RECENT)
            summary.older++;
        else if (file->changed <= newest)
            summary.recent += (gint64)folder_listing_hash(file->name, file->changed);
    }
    return summary;
}

/* Returns the change time up to which all files have been read. */
static gint64 read_up_to(const Cursor *cursor, const FolderListing *listing)
{
    gint64 newest = cursor_number(cursor, GROUP, "newest");
    FileSummary summary = summarize_files(listing, newest);
    if (cursor_number(cursor, GROUP, "layout") != (gint64)listing->layout ||
        newest > local_file_clock() || summary.older > cursor_number(cursor, GROUP, "older"))
        return G_MININT64;
    return summary.recent == cursor_number(cursor, GROUP, "recent") ? newest : newest - RECENT;
}

static void record_listing(const FolderReader *folder, const FolderListing *listing,
                           gint64 listed_at)
{
    Cursor *cursor = folder->request->cursor;
    gint64 newest = 0;
    for (guint i = 0; i < listing->files->len; i++)
        newest = MAX(newest, MIN(g_array_index(listing->files, ListedFile, i).changed, listed_at));
    FileSummary summary = summarize_files(listing, newest);
    /* A second change within the same tick would leave the stamp as it is. */
    gboolean is_stable = listing->last_change < listed_at - CLOCK_TICK;
    cursor_set_number(cursor, GROUP, "since", folder->request->since);
    cursor_set_number(cursor, GROUP, "newest", newest);
    cursor_set_number(cursor, GROUP, "older", summary.older);
    cursor_set_number(cursor, GROUP, "recent", summary.recent);
    cursor_set_number(cursor, GROUP, "layout", (gint64)listing->layout);
    cursor_set_number(cursor, GROUP, "stamp", is_stable ? (gint64)listing->stamp : -1);
}

static gint64 delivery_time(const char *maildir_name)
{
    char *end = NULL;
    guint64 seconds = g_ascii_strtoull(maildir_name, &end, 10);
    return *end == '.' && end - maildir_name == 10 ? (gint64)seconds : 0;
}

/* Fails only if the sink does. */
static gboolean read_file(FolderReader *folder, const ListedFile *file, GError **error)
{
    g_autofree char *path = g_build_filename(file->folder, file->name, NULL);
    gboolean single = file->kind == LISTED_IN_MAILDIR;
    FileReader reader = {.sink = folder->request->cursor->sink,
                         .since = folder->request->since,
                         .name = path,
                         .arrival = single ? delivery_time(file->name) : 0,
                         .single = single};
    g_autoptr(GError) problem = NULL;
    gboolean is_configured = folder->request->source->name != NULL;
    gboolean good = local_file_read_all(&reader, is_configured, &problem);
    if (sink_caused(problem))
        return error_propagate(error, g_steal_pointer(&problem));
    folder->mail_files += (good && !reader.empty) || reader.position.count > 0;
    folder->unfinished |= good && (reader.unfinished || reader.tail == TAIL_CUT);
    if (reader.empty && !is_configured)
        mail_file_fail_empty(path, &problem);
    if (!problem || file->kind == LISTED_BESIDE_MAILDIR)
        return TRUE;
    /* In a configured source, the next run finds a file that has moved. */
    if (problem->code == ERROR_IO)
        error_keep_first(&folder->failure, g_steal_pointer(&problem));
    else if (problem->code == ERROR_DATA || !is_configured)
        g_warning("%s", problem->message);
    return TRUE;
}

static gboolean read_files(FolderReader *folder, const FolderListing *listing, GError **error)
{
    gint64 until = read_up_to(folder->request->cursor, listing);
    guint count = 0;
    for (guint i = 0; i < listing->files->len; i++) {
        const ListedFile *file = &g_array_index(listing->files, ListedFile, i);
        if (file->changed <= until)
            continue;
        progress_update(folder->request->source->account.url, i, listing->files->len);
        if (!read_file(folder, file, error) ||
            (++count % BATCH_FILES == 0 && !cursor_flush(folder->request->cursor, error)))
            return FALSE;
    }
    return TRUE;
}

gboolean folder_read(const SourceRequest *request, GError **error)
{
    const SourceConfig *source = request->source;
    Cursor *cursor = request->cursor;
    gint64 listed_at = local_file_clock();
    g_autoptr(FolderListing) listing = folder_listing_new(source->account.url);
    if (!listing->error && cursor_covers(cursor, GROUP, request->since) &&
        cursor_number(cursor, GROUP, "stamp") == (gint64)listing->stamp &&
        cursor_number(cursor, GROUP, "layout") == (gint64)listing->layout)
        return TRUE;
    folder_listing_complete(listing);

    FolderReader folder = {request, .failure = g_steal_pointer(&listing->error)};
    gboolean good = read_files(&folder, listing, error);
    g_autoptr(GError) failure = folder.failure;
    if (good && !failure && !folder.unfinished)
        record_listing(&folder, listing, listed_at);
    if (!good || !cursor_flush(cursor, error))
        return FALSE;
    if (failure)
        return error_propagate(error, g_steal_pointer(&failure));
    if (!source->name && folder.mail_files == 0)
        return error_set(error, ERROR_DATA, "%s holds no mail: %s", source->account.url,
                         listing->files->len ? "none of its files does" : "the folder is empty");
    return TRUE;
}

char *folder_check(const SourceConfig *source, GError **error)
{
    const char *path = source->account.url;
    g_autoptr(FolderListing) listing = folder_listing_new(path);
    folder_listing_complete(listing);
    if (listing->error) {
        g_propagate_error(error, g_steal_pointer(&listing->error));
        return NULL;
    }
    guint count = 0;
    for (guint i = 0; i < listing->files->len; i++)
        count += g_array_index(listing->files, ListedFile, i).kind != LISTED_BESIDE_MAILDIR;
    return g_strdup_printf("%s holds %u file%s", path, count, text_plural(count));
}

char *folder_describe(const Cursor *cursor)
{
    gint64 newest = cursor_number(cursor, GROUP, "newest");
    g_autofree char *time = moment_iso(newest / G_USEC_PER_SEC);
    return newest ? g_strdup_printf("files up to %s", time) : NULL;
}
