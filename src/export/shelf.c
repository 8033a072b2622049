#include "export/shelf.h"

#include "base/cleanup.h"
#include "base/error.h"
#include "base/outfile.h"
#include "base/pattern.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Its lines are "FINGERPRINT SIZE PATH", and the last is "stamp STAMP". Before a file is touched,
 * a line without a fingerprint is appended for it. So after a crash the file is still known to be
 * ours, and neither its old fingerprint nor the stamp counts. */
#define MANIFEST ".botdigest-manifest"
#define TEMPORARY ".botdigest-temporary"
#define UNKNOWN "-"

typedef struct {
    char *fingerprint;
    gint64 size;
} Record;

struct Shelf {
    char *folder;
    int fd;            /* of the folder; it holds the lock */
    int journal;       /* the manifest, for appending */
    GHashTable *old;   /* path to Record, of the files that were not yet kept or put */
    GString *manifest; /* the next one */
    guint written, kept;
};

static void record_free(Record *record)
{
    g_free(record->fingerprint);
    g_free(record);
}

static char *stamp_line(const char *stamp)
{
    return g_strconcat("stamp ", stamp ? stamp : UNKNOWN, "\n", NULL);
}

gboolean shelf_is_current(const char *folder, const char *stamp)
{
    g_autofree char *front_page = g_build_filename(folder, SHELF_FRONT_PAGE, NULL);
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    g_autofree char *wanted = stamp_line(stamp);
    gsize length = strlen(wanted);
    g_autofree char *found = g_malloc(length);
    g_autoptr(FILE) manifest = fopen(path, "re");
    return manifest && fseek(manifest, -(long)length, SEEK_END) == 0 &&
           fread(found, 1, length, manifest) == length && memcmp(found, wanted, length) == 0 &&
           access(front_page, F_OK) == 0;
}

static gboolean fail(const Shelf *shelf, const char *path, GError **error)
{
    return error_set(error, ERROR_IO, "cannot write the site to %s%s%s: %s", shelf->folder,
                     *path ? "/" : "", path, g_strerror(errno));
}

static gboolean refuse(const Shelf *shelf, const char *path, GError **error)
{
    return error_set(error, ERROR_IO,
                     "%s/%s was not written by botdigest and would be replaced; move it away, or "
                     "choose another folder for the site",
                     shelf->folder, path);
}

static gboolean read_manifest(Shelf *shelf, GError **error)
{
    /* Whatever the file says, a path cannot lead out of the folder. */
    static Pattern format = PATTERN("^(\\S+) (\\d{1,18}) ((?:[a-z]+/)?[\\w~-][\\w.~-]*)\\n");
    g_autofree char *path = g_build_filename(shelf->folder, MANIFEST, NULL);
    g_autoptr(FILE) manifest = fopen(path, "re");
    if (!manifest)
        return errno == ENOENT || fail(shelf, MANIFEST, error);
    char line[512];
    while (fgets(line, sizeof line, manifest)) {
        g_autoptr(GMatchInfo) match = pattern_match(&format, line);
        if (!match)
            continue;
        Record *record = g_new(Record, 1);
        *record = (Record){pattern_group(match, 1), pattern_number(match, 2)};
        g_hash_table_replace(shelf->old, pattern_group(match, 3), record);
    }
    return !ferror(manifest) || fail(shelf, MANIFEST, error);
}

/* -1 if there is no such file. */
static gint64 size_of(const Shelf *shelf, const char *path)
{
    struct stat status;
    return fstatat(shelf->fd, path, &status, AT_SYMLINK_NOFOLLOW) == 0 ? status.st_size : -1;
}

static gboolean enter(Shelf *shelf, GError **error)
{
    if (g_mkdir_with_parents(shelf->folder, 0777) != 0)
        return fail(shelf, "", error);
    shelf->fd = open(shelf->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (shelf->fd < 0)
        return fail(shelf, "", error);
    if (flock(shelf->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, ERROR_TEMPORARY,
                         "another botdigest is writing the site in %s; try again later",
                         shelf->folder);
    if (!read_manifest(shelf, error))
        return FALSE;
    /* The front page is put last, which would be late to find that the folder is someone's. */
    if (!g_hash_table_contains(shelf->old, SHELF_FRONT_PAGE) &&
        size_of(shelf, SHELF_FRONT_PAGE) >= 0)
        return refuse(shelf, SHELF_FRONT_PAGE, error);
    shelf->journal =
        openat(shelf->fd, MANIFEST, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    return shelf->journal >= 0 || fail(shelf, MANIFEST, error);
}

Shelf *shelf_open(const char *folder, GError **error)
{
    g_autoptr(Shelf) shelf = g_new(Shelf, 1);
    *shelf = (Shelf){
        .folder = g_strdup(folder),
        .fd = -1,
        .journal = -1,
        .old = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)record_free),
        .manifest = g_string_new(NULL),
    };
    return enter(shelf, error) ? g_steal_pointer(&shelf) : NULL;
}

void shelf_free(Shelf *shelf)
{
    if (shelf->journal >= 0)
        close(shelf->journal);
    if (shelf->fd >= 0)
        close(shelf->fd);
    g_hash_table_unref(shelf->old);
    g_string_free(shelf->manifest, TRUE);
    g_free(shelf->folder);
    g_free(shelf);
}

static void enrol(Shelf *shelf, const char *path, const char *fingerprint, gint64 size)
{
    g_string_append_printf(shelf->manifest, "%s %" G_GINT64_FORMAT " %s\n",
                           fingerprint ? fingerprint : UNKNOWN, size, path);
    g_hash_table_remove(shelf->old, path);
}

gboolean shelf_keep(Shelf *shelf, const char *path, const char *fingerprint)
{
    const Record *record = g_hash_table_lookup(shelf->old, path);
    /* The size gives away a file that a power cut emptied, since pages are not synced. */
    if (!record || strcmp(record->fingerprint, fingerprint) != 0 ||
        size_of(shelf, path) != record->size)
        return FALSE;
    enrol(shelf, path, fingerprint, record->size);
    shelf->kept++;
    return TRUE;
}

static gboolean write_all(int fd, const char *text)
{
    for (gssize done = 0, left = (gssize)strlen(text); left > 0; text += done, left -= done)
        if ((done = write(fd, text, left)) < 0)
            return FALSE;
    return TRUE;
}

static gboolean announce(const Shelf *shelf, const char *path, GError **error)
{
    /* The first line end closes a line that a full disk cut short. */
    g_autofree char *line = g_strconcat("\n" UNKNOWN " 0 ", path, "\n", NULL);
    return write_all(shelf->journal, line) || fail(shelf, MANIFEST, error);
}

static gboolean move_into_place(const Shelf *shelf, const char *path)
{
    if (renameat(shelf->fd, TEMPORARY, shelf->fd, path) == 0)
        return TRUE;
    g_autofree char *parent = g_path_get_dirname(path);
    return errno == ENOENT && mkdirat(shelf->fd, parent, 0777) == 0 &&
           renameat(shelf->fd, TEMPORARY, shelf->fd, path) == 0;
}

static gboolean replace(const Shelf *shelf, const char *path, const char *text, GError **error)
{
    int fd =
        openat(shelf->fd, TEMPORARY, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail(shelf, path, error);
    gboolean done = write_all(fd, text);
    if (close(fd) == 0 && done && move_into_place(shelf, path))
        return TRUE;
    fail(shelf, path, error);
    unlinkat(shelf->fd, TEMPORARY, 0);
    return FALSE;
}

static gboolean holds(const Shelf *shelf, const char *path, const char *text)
{
    g_autofree char *whole = g_build_filename(shelf->folder, path, NULL);
    g_autofree char *present = NULL;
    return g_file_get_contents(whole, &present, NULL, NULL) && strcmp(present, text) == 0;
}

gboolean shelf_put(Shelf *shelf, const char *path, const char *text, const char *fingerprint,
                   GError **error)
{
    gint64 size = (gint64)strlen(text), present = size_of(shelf, path);
    gboolean same = present == size && holds(shelf, path, text);
    if (!same && present >= 0 && !g_hash_table_contains(shelf->old, path))
        return refuse(shelf, path, error);
    if (!same && !(announce(shelf, path, error) && replace(shelf, path, text, error)))
        return FALSE;
    enrol(shelf, path, fingerprint, size);
    shelf->kept += same;
    shelf->written += !same;
    return TRUE;
}

gboolean shelf_finish(Shelf *shelf, const char *stamp, GError **error)
{
    GHashTableIter at;
    gpointer path;
    for (g_hash_table_iter_init(&at, shelf->old); g_hash_table_iter_next(&at, &path, NULL);) {
        if (!announce(shelf, path, error))
            return FALSE;
        if (unlinkat(shelf->fd, path, 0) != 0 && errno != ENOENT)
            return fail(shelf, path, error);
    }
    g_autofree char *last_line = stamp_line(stamp);
    g_string_append(shelf->manifest, last_line);
    /* This one file is synced: without it, no page would be known to be ours. */
    g_autofree char *manifest = g_build_filename(shelf->folder, MANIFEST, NULL);
    if (!outfile_write(manifest, shelf->manifest->str, error))
        return FALSE;
    g_message("site %s: %u file%s written, %u unchanged, %u removed", shelf->folder, shelf->written,
              text_plural(shelf->written), shelf->kept, g_hash_table_size(shelf->old));
    return TRUE;
}
