#include "site/output_dir.h"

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
} ManifestEntry;

struct OutputDir {
    char *folder;
    int fd;            /* of the folder; it holds the lock */
    int journal;       /* the manifest, for appending */
    GHashTable *old;   /* path to Record, of the files that were not yet kept or put */
    GString *manifest; /* the next one */
    guint written, kept;
};

static void record_free(ManifestEntry *record)
{
    g_free(record->fingerprint);
    g_free(record);
}

static char *stamp_line(const char *stamp)
{
    return g_strconcat("stamp ", stamp ? stamp : UNKNOWN, "\n", NULL);
}

gboolean output_dir_is_current(const char *folder, const char *stamp)
{
    g_autofree char *front_page = g_build_filename(folder, SITE_FRONT_PAGE, NULL);
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    g_autofree char *wanted = stamp_line(stamp);
    gsize length = strlen(wanted);
    g_autofree char *found = g_malloc(length);
    g_autoptr(FILE) manifest = fopen(path, "re");
    return manifest && fseek(manifest, -(long)length, SEEK_END) == 0 &&
           fread(found, 1, length, manifest) == length && memcmp(found, wanted, length) == 0 &&
           access(front_page, F_OK) == 0;
}

static gboolean fail(const OutputDir *output, const char *path, GError **error)
{
    return error_set(error, ERROR_IO, "cannot write the site to %s%s%s: %s", output->folder,
                     *path ? "/" : "", path, g_strerror(errno));
}

static gboolean refuse_foreign_file(const OutputDir *output, const char *path, GError **error)
{
    return error_set(error, ERROR_IO,
                     "%s/%s was not written by botdigest and would be replaced; move it away, or "
                     "choose another folder for the site",
                     output->folder, path);
}

static gboolean read_manifest(OutputDir *output, GError **error)
{
    /* Whatever the file says, a path cannot lead out of the folder. */
    static Pattern format = PATTERN("^(\\S+) (\\d{1,18}) ((?:[a-z]+/)?[\\w~-][\\w.~-]*)\\n");
    g_autofree char *path = g_build_filename(output->folder, MANIFEST, NULL);
    g_autoptr(FILE) manifest = fopen(path, "re");
    if (!manifest)
        return errno == ENOENT || fail(output, MANIFEST, error);
    char line[512];
    while (fgets(line, sizeof line, manifest)) {
        g_autoptr(GMatchInfo) match = pattern_match(&format, line);
        if (!match)
            continue;
        ManifestEntry *record = g_new(ManifestEntry, 1);
        *record = (ManifestEntry){pattern_group(match, 1), pattern_number(match, 2)};
        g_hash_table_replace(output->old, pattern_group(match, 3), record);
    }
    return !ferror(manifest) || fail(output, MANIFEST, error);
}

/* -1 if there is no such file. */
static gint64 size_of(const OutputDir *output, const char *path)
{
    struct stat status;
    return fstatat(output->fd, path, &status, AT_SYMLINK_NOFOLLOW) == 0 ? status.st_size : -1;
}

static gboolean open_and_lock(OutputDir *output, GError **error)
{
    if (g_mkdir_with_parents(output->folder, 0777) != 0)
        return fail(output, "", error);
    output->fd = open(output->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (output->fd < 0)
        return fail(output, "", error);
    if (flock(output->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, ERROR_TEMPORARY,
                         "another botdigest is writing the site in %s; try again later",
                         output->folder);
    if (!read_manifest(output, error))
        return FALSE;
    /* The front page is put last, which would be late to find that the folder is someone's. */
    if (!g_hash_table_contains(output->old, SITE_FRONT_PAGE) &&
        size_of(output, SITE_FRONT_PAGE) >= 0)
        return refuse_foreign_file(output, SITE_FRONT_PAGE, error);
    output->journal =
        openat(output->fd, MANIFEST, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    return output->journal >= 0 || fail(output, MANIFEST, error);
}

OutputDir *output_dir_open(const char *folder, GError **error)
{
    g_autoptr(OutputDir) output = g_new(OutputDir, 1);
    *output = (OutputDir){
        .folder = g_strdup(folder),
        .fd = -1,
        .journal = -1,
        .old = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)record_free),
        .manifest = g_string_new(NULL),
    };
    return open_and_lock(output, error) ? g_steal_pointer(&output) : NULL;
}

void output_dir_free(OutputDir *output)
{
    if (output->journal >= 0)
        close(output->journal);
    if (output->fd >= 0)
        close(output->fd);
    g_hash_table_unref(output->old);
    g_string_free(output->manifest, TRUE);
    g_free(output->folder);
    g_free(output);
}

static void add_to_manifest(OutputDir *output, const char *path, const char *fingerprint,
                            gint64 size)
{
    g_string_append_printf(output->manifest, "%s %" G_GINT64_FORMAT " %s\n",
                           fingerprint ? fingerprint : UNKNOWN, size, path);
    g_hash_table_remove(output->old, path);
}

gboolean output_dir_keep(OutputDir *output, const char *path, const char *fingerprint)
{
    const ManifestEntry *record = g_hash_table_lookup(output->old, path);
    /* The size gives away a file that a power cut emptied, since pages are not synced. */
    if (!record || strcmp(record->fingerprint, fingerprint) != 0 ||
        size_of(output, path) != record->size)
        return FALSE;
    add_to_manifest(output, path, fingerprint, record->size);
    output->kept++;
    return TRUE;
}

static gboolean mark_unfinished(const OutputDir *output, const char *path, GError **error)
{
    /* The first line end closes a line that a full disk cut short. */
    g_autofree char *line = g_strconcat("\n" UNKNOWN " 0 ", path, "\n", NULL);
    return write(output->journal, line, strlen(line)) == (gssize)strlen(line) ||
           fail(output, MANIFEST, error);
}

/* The temporary file has one fixed name, so that a crash leaves no litter that is not reused. */
static gboolean replace(const OutputDir *output, const char *path, const char *text, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    mkdirat(output->fd, parent, 0777); /* if it is needed and fails, so does the commit */
    g_autofree char *target = g_build_filename(output->folder, path, NULL);
    g_autofree char *temporary = g_build_filename(output->folder, TEMPORARY, NULL);
    g_autoptr(Outfile) file = outfile_replace(target, temporary, 0666, error);
    if (file)
        fputs(text, outfile_stream(file));
    return file && outfile_commit(file, FALSE, error);
}

static gboolean holds(const OutputDir *output, const char *path, const char *text)
{
    g_autofree char *whole = g_build_filename(output->folder, path, NULL);
    g_autofree char *present = NULL;
    return g_file_get_contents(whole, &present, NULL, NULL) && strcmp(present, text) == 0;
}

gboolean output_dir_put(OutputDir *output, const char *path, const char *text,
                        const char *fingerprint, GError **error)
{
    gint64 size = (gint64)strlen(text), present = size_of(output, path);
    gboolean same = present == size && holds(output, path, text);
    if (!same && present >= 0 && !g_hash_table_contains(output->old, path))
        return refuse_foreign_file(output, path, error);
    if (!same && !(mark_unfinished(output, path, error) && replace(output, path, text, error)))
        return FALSE;
    add_to_manifest(output, path, fingerprint, size);
    output->kept += same;
    output->written += !same;
    return TRUE;
}

gboolean output_dir_finish(OutputDir *output, const char *stamp, GError **error)
{
    GHashTableIter at;
    gpointer path;
    for (g_hash_table_iter_init(&at, output->old); g_hash_table_iter_next(&at, &path, NULL);) {
        if (!mark_unfinished(output, path, error))
            return FALSE;
        if (unlinkat(output->fd, path, 0) != 0 && errno != ENOENT)
            return fail(output, path, error);
    }
    g_autofree char *last_line = stamp_line(stamp);
    g_string_append(output->manifest, last_line);
    /* This one file is synced: without it, no page would be known to be ours. */
    g_autofree char *manifest = g_build_filename(output->folder, MANIFEST, NULL);
    if (!outfile_write(manifest, output->manifest->str, error))
        return FALSE;
    g_message("site %s: %u file%s written, %u unchanged, %u removed", output->folder,
              output->written, text_plural(output->written), output->kept,
              g_hash_table_size(output->old));
    return TRUE;
}
