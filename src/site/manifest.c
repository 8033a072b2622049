#include "site/manifest.h"

#include "base/error.h"
#include "base/list.h"
#include "base/outfile.h"
#include "base/pattern.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Each line ends in a path. The first may instead give the length of a sorted part, which follows
 * it. That part is searched in place, so that an update need not read the paths of years. */
#define MANIFEST ".botdigest-manifest"
#define HEADING " bytes are sorted:\n"
#define LONGEST_LINE 512
#define MOST_UNSORTED 500

typedef enum { FILE_LISTED = 1, FILE_WANTED, FILE_REMOVED } FileStatus;

struct Manifest {
    char *path;
    GMappedFile *mapped; /* may be NULL */
    const char *sorted, *sorted_end;
    GHashTable *files; /* a path to its FileStatus, which overrules the sorted part */
    guint unsorted, removed;
    int fd; /* for appending; -1 until that is needed */
};

static gboolean fail(const Manifest *manifest, GError **error)
{
    return error_set(error, ERROR_IO, "cannot write the site to %s: %s", manifest->path,
                     g_strerror(errno));
}

static FileStatus status_of(const Manifest *manifest, const char *path)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(manifest->files, path));
}

static void set_status(Manifest *manifest, const char *path, FileStatus status)
{
    g_hash_table_insert(manifest->files, g_strdup(path), GINT_TO_POINTER(status));
}

/* Returns how many paths are new. */
static guint read_lines(Manifest *manifest, const char *at, const char *end)
{
    /* Whatever the file says, a path cannot lead out of the folder. Earlier releases put more words
     * before it, and a stamp in the last line. */
    static Pattern format = PATTERN("^(?!stamp )(?:.* )?((?:[a-z]+/)?[\\w~-][\\w.~-]*)\\z");
    guint count = 0;
    for (const char *next; at < end && (next = memchr(at, '\n', end - at)); at = next + 1) {
        g_autofree char *line = g_strndup(at, next - at < LONGEST_LINE ? next - at : 0);
        g_autofree char *path = g_str_is_ascii(line) ? pattern_capture(&format, line, 1) : NULL;
        if (path && !status_of(manifest, path)) {
            set_status(manifest, path, FILE_LISTED);
            count++;
        }
    }
    return count;
}

static void read_file(Manifest *manifest)
{
    const char *start = g_mapped_file_get_contents(manifest->mapped);
    gsize length = g_mapped_file_get_length(manifest->mapped);
    g_autofree char *first = g_strndup(start, MIN(length, LONGEST_LINE));
    char *rest = NULL;
    guint64 sorted = g_ascii_strtoull(first, &rest, 10);
    gsize heading = rest - first + strlen(HEADING);
    if (g_str_has_prefix(rest, HEADING) && sorted <= length - heading &&
        start[heading + sorted - 1] == '\n') {
        manifest->sorted = start + heading;
        manifest->sorted_end = manifest->sorted + sorted;
    }
    manifest->unsorted =
        read_lines(manifest, manifest->sorted ? manifest->sorted_end : start, start + length);
}

Manifest *manifest_open(const char *folder, GError **error)
{
    Manifest *manifest = g_new(Manifest, 1);
    *manifest = (Manifest){.path = g_build_filename(folder, MANIFEST, NULL),
                           .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .fd = -1};
    int fd = open(manifest->path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    manifest->mapped = fd < 0 ? NULL : g_mapped_file_new_from_fd(fd, FALSE, NULL);
    gboolean is_read = manifest->mapped || (fd < 0 && errno == ENOENT) || fail(manifest, error);
    if (fd >= 0)
        close(fd);
    if (manifest->mapped && g_mapped_file_get_length(manifest->mapped))
        read_file(manifest);
    if (!is_read)
        g_clear_pointer(&manifest, manifest_free);
    return manifest;
}

void manifest_free(Manifest *manifest)
{
    if (manifest->fd >= 0)
        close(manifest->fd);
    g_clear_pointer(&manifest->mapped, g_mapped_file_unref);
    g_hash_table_unref(manifest->files);
    g_free(manifest->path);
    g_free(manifest);
}

static gboolean is_in_sorted_part(const Manifest *manifest, const char *path)
{
    for (const char *low = manifest->sorted, *high = manifest->sorted_end; low < high;) {
        const char *line = low + (high - low) / 2;
        while (line > low && line[-1] != '\n')
            line--;
        gsize length = (const char *)memchr(line, '\n', high - line) - line;
        int order = strncmp(path, line, length);
        if (order == 0 && strlen(path) == length)
            return TRUE;
        if (order < 0)
            high = line;
        else
            low = line + length + 1;
    }
    return FALSE;
}

gboolean manifest_has(const Manifest *manifest, const char *path)
{
    FileStatus status = status_of(manifest, path);
    return status ? status != FILE_REMOVED : is_in_sorted_part(manifest, path);
}

gboolean manifest_add(Manifest *manifest, const char *path, GError **error)
{
    if (!manifest_has(manifest, path)) {
        /* A full disk may have cut the last line short. */
        g_autofree char *line = g_strconcat(manifest->fd < 0 ? "\n" : "", path, "\n", NULL);
        if (manifest->fd < 0)
            manifest->fd =
                open(manifest->path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (manifest->fd < 0 || write(manifest->fd, line, strlen(line)) != (gssize)strlen(line))
            return fail(manifest, error);
        manifest->unsorted++;
    }
    set_status(manifest, path, FILE_WANTED);
    return TRUE;
}

void manifest_remove(Manifest *manifest, const char *path)
{
    set_status(manifest, path, FILE_REMOVED);
    manifest->removed++;
}

/* The paths whose status is `last` or one before it. */
static GPtrArray *paths_up_to(Manifest *manifest, FileStatus last)
{
    read_lines(manifest, manifest->sorted, manifest->sorted_end);
    manifest->sorted = manifest->sorted_end = NULL;
    GPtrArray *paths = g_ptr_array_new();
    GHashTableIter at;
    gpointer path, status;
    for (g_hash_table_iter_init(&at, manifest->files); g_hash_table_iter_next(&at, &path, &status);)
        if (GPOINTER_TO_UINT(status) <= last)
            g_ptr_array_add(paths, path);
    return paths;
}

GPtrArray *manifest_unwanted(Manifest *manifest)
{
    return paths_up_to(manifest, FILE_LISTED);
}

gboolean manifest_finish(Manifest *manifest, GError **error)
{
    if (!manifest->removed && manifest->unsorted <= MOST_UNSORTED)
        return TRUE;
    g_autoptr(Outfile) file = outfile_open(manifest->path, error);
    if (!file)
        return FALSE;
    g_autoptr(GPtrArray) paths = paths_up_to(manifest, FILE_WANTED);
    list_sort(paths, (GCompareFunc)strcmp);
    gsize length = 0;
    EACH (const char, path, paths)
        length += strlen(path) + 1;
    fprintf(outfile_stream(file), "%zu" HEADING, length);
    EACH (const char, path, paths)
        fprintf(outfile_stream(file), "%s\n", path);
    return outfile_commit(file, TRUE, error);
}
