/* Naming every file that was read would make a cursor of megabytes. It holds instead the newest
 * change time seen, which the kernel sets on delivery whatever the file's name and mtime, and
 * enough about the earlier files to notice one that has appeared among them. */
#include "source/file/folder.h"

#include "base/error.h"
#include "base/moment.h"
#include "base/progress.h"
#include "base/text.h"
#include "source/file/listing.h"
#include "source/file/local_file.h"
#include "source/file/mail_file.h"

#define GROUP "folder"
#define BATCH_FILES 5000
#define RECENT (HOUR * G_USEC_PER_SEC)
#define SETTLED ((gint64)2 * G_USEC_PER_SEC) /* the coarsest tick of a file system's clock */

/* The files up to some change time. */
typedef struct {
    gint64 older;  /* how many are not RECENT by then */
    gint64 recent; /* a hash of those that are */
} Census;

typedef struct {
    const SourceConfig *source;
    Cursor *cursor;
    gint64 since;
    guint mail_files;
    gboolean unfinished; /* some file has to be read again */
    GError *failure;
} Walk;

static Census take_census(const Listing *listing, gint64 newest)
{
    Census census = {0};
    for (guint i = 0; i < listing->files->len; i++) {
        const Listed *file = &g_array_index(listing->files, Listed, i);
        if (file->changed <= newest - RECENT)
            census.older++;
        else if (file->changed <= newest)
            census.recent += (gint64)listing_hash(file->name, file->changed);
    }
    return census;
}

/* The change time up to which all files have been read. */
static gint64 read_until(const Cursor *cursor, const Listing *listing)
{
    gint64 newest = cursor_number(cursor, GROUP, "newest");
    Census census = take_census(listing, newest);
    if (cursor_number(cursor, GROUP, "layout") != (gint64)listing->layout ||
        newest > g_get_real_time() || census.older > cursor_number(cursor, GROUP, "older"))
        return G_MININT64;
    return census.recent == cursor_number(cursor, GROUP, "recent") ? newest : newest - RECENT;
}

static void note_listing(const Walk *walk, const Listing *listing, gint64 listed_at)
{
    gint64 newest = 0;
    for (guint i = 0; i < listing->files->len; i++)
        newest = MAX(newest, MIN(g_array_index(listing->files, Listed, i).changed, listed_at));
    Census census = take_census(listing, newest);
    /* A second change within the same tick would leave the stamp as it is. */
    gboolean settled = listing->last_change < listed_at - SETTLED;
    cursor_set_number(walk->cursor, GROUP, "since", walk->since);
    cursor_set_number(walk->cursor, GROUP, "newest", newest);
    cursor_set_number(walk->cursor, GROUP, "older", census.older);
    cursor_set_number(walk->cursor, GROUP, "recent", census.recent);
    cursor_set_number(walk->cursor, GROUP, "layout", (gint64)listing->layout);
    cursor_set_number(walk->cursor, GROUP, "stamp", settled ? (gint64)listing->stamp : -1);
}

static gint64 delivery_time(const char *maildir_name)
{
    char *end = NULL;
    guint64 seconds = g_ascii_strtoull(maildir_name, &end, 10);
    return *end == '.' && end - maildir_name == 10 ? (gint64)seconds : 0;
}

/* Fails only if the sink does. */
static gboolean read_file(Walk *walk, const Listed *file, GError **error)
{
    g_autofree char *path = g_build_filename(file->folder, file->name, NULL);
    gboolean single = file->kind == LISTED_IN_MAILDIR;
    FileReader reader = {.sink = walk->cursor->sink,
                         .since = walk->since,
                         .name = path,
                         .arrival = single ? delivery_time(file->name) : 0,
                         .single = single};
    g_autoptr(GError) problem = NULL;
    gboolean good = local_file_read_all(&reader, walk->source->name != NULL, &problem);
    if (reader.sink_failed)
        return error_propagate(error, g_steal_pointer(&problem));
    walk->mail_files += (good && !reader.empty) || reader.position.count > 0;
    walk->unfinished |= good && (reader.unfinished || reader.tail == TAIL_CUT);
    if (reader.empty && !walk->source->name)
        mail_file_refuse_empty(path, &problem);
    if (!problem || file->kind == LISTED_BESIDE_MAILDIR)
        return TRUE;
    if (problem->code == ERROR_IO)
        error_keep_first(&walk->failure, g_steal_pointer(&problem));
    else if (problem->code == ERROR_DATA ||
             !walk->source->name) /* else moved, and seen next time */
        g_warning("%s", problem->message);
    return TRUE;
}

static gboolean read_files(Walk *walk, const Listing *listing, GError **error)
{
    gint64 until = read_until(walk->cursor, listing);
    guint count = 0;
    for (guint i = 0; i < listing->files->len; i++) {
        const Listed *file = &g_array_index(listing->files, Listed, i);
        if (file->changed <= until)
            continue;
        progress_update(walk->source->account.url, i, listing->files->len);
        if (!read_file(walk, file, error) ||
            (++count % BATCH_FILES == 0 && !cursor_flush(walk->cursor, error)))
            return FALSE;
    }
    return TRUE;
}

gboolean folder_read(const SourceConfig *source, Cursor *cursor, gint64 since, GError **error)
{
    gint64 listed_at = g_get_real_time();
    g_autoptr(Listing) listing = listing_new(source->account.url);
    if (!listing->error && cursor_covers(cursor, GROUP, since) &&
        cursor_number(cursor, GROUP, "stamp") == (gint64)listing->stamp &&
        cursor_number(cursor, GROUP, "layout") == (gint64)listing->layout)
        return TRUE;
    listing_complete(listing);

    Walk walk = {source, cursor, since, .failure = g_steal_pointer(&listing->error)};
    gboolean good = read_files(&walk, listing, error);
    g_autoptr(GError) failure = walk.failure;
    if (good && !failure && !walk.unfinished)
        note_listing(&walk, listing, listed_at);
    if (!good || !cursor_flush(cursor, error))
        return FALSE;
    if (failure)
        return error_propagate(error, g_steal_pointer(&failure));
    if (!source->name && walk.mail_files == 0)
        return error_set(error, ERROR_DATA, "%s holds no mail: %s", source->account.url,
                         listing->files->len ? "none of its files does" : "the folder is empty");
    return TRUE;
}

char *folder_check(const SourceConfig *source, GError **error)
{
    const char *path = source->account.url;
    g_autoptr(Listing) listing = listing_new(path);
    listing_complete(listing);
    if (listing->error) {
        g_propagate_error(error, g_steal_pointer(&listing->error));
        return NULL;
    }
    guint count = 0;
    for (guint i = 0; i < listing->files->len; i++)
        count += g_array_index(listing->files, Listed, i).kind != LISTED_BESIDE_MAILDIR;
    return g_strdup_printf("%s holds %u file%s", path, count, text_plural(count));
}

char *folder_describe(const Cursor *cursor)
{
    gint64 newest = cursor_number(cursor, GROUP, "newest");
    g_autofree char *time = moment_iso(newest / G_USEC_PER_SEC);
    return newest ? g_strdup_printf("files up to %s", time) : NULL;
}
