#include "site/output_dir.h"

#include "base/error.h"
#include "base/list.h"
#include "base/outfile.h"
#include "base/pattern.h"
#include "base/text.h"
#include "store/site_index.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each line ends in a path, and the last may be "stamp STAMP". The stamp is cut off before any file
 * is touched, and a new file is listed before it is written. So after a crash all files are still
 * known to be ours, and none is trusted. */
#define MANIFEST ".botdigest-manifest"
#define TEMPORARY ".botdigest-temporary"
#define STAMP "stamp "
#define LONGEST_LINE 512

struct OutputDir {
    char *folder;
    int fd;       /* of the folder; it holds the lock */
    int manifest; /* for appending; -1 while there is none */
    char *stamp;  /* NULL if the manifest has none */
    Store *index;
    gboolean is_new_index;
    guint written, removed;
};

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

/* -1 if there is no such file. */
static gint64 size_of(const OutputDir *output, const char *path)
{
    struct stat status;
    return fstatat(output->fd, path, &status, AT_SYMLINK_NOFOLLOW) == 0 ? status.st_size : -1;
}

static gboolean open_manifest(OutputDir *output, int flags, GError **error)
{
    if (output->manifest < 0)
        output->manifest =
            openat(output->fd, MANIFEST, O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC | flags, 0666);
    return output->manifest >= 0 || (errno == ENOENT && !flags) || fail(output, MANIFEST, error);
}

static char *read_stamp(const OutputDir *output)
{
    static Pattern last_line = PATTERN("\\n" STAMP "([\\w-]+)\\n\\z");
    char end[LONGEST_LINE] = "";
    gint64 start = MAX(size_of(output, MANIFEST) - (LONGEST_LINE - 1), 0);
    return pread(output->manifest, end, sizeof end - 1, start) > 0 && g_str_is_ascii(end)
               ? pattern_capture(&last_line, end, 1)
               : NULL;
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
    if (!open_manifest(output, 0, error))
        return FALSE;
    output->stamp = read_stamp(output);
    return TRUE;
}

OutputDir *output_dir_open(const char *folder, GError **error)
{
    g_autoptr(OutputDir) output = g_new(OutputDir, 1);
    *output = (OutputDir){.folder = g_strdup(folder), .fd = -1, .manifest = -1};
    return open_and_lock(output, error) ? g_steal_pointer(&output) : NULL;
}

void output_dir_free(OutputDir *output)
{
    if (output->manifest >= 0)
        close(output->manifest);
    if (output->fd >= 0)
        close(output->fd);
    g_free(output->stamp);
    g_free(output->folder);
    g_free(output);
}

gboolean output_dir_has_stamp(const OutputDir *output, const char *stamp)
{
    return stamp && g_strcmp0(output->stamp, stamp) == 0 && size_of(output, SITE_FRONT_PAGE) > 0;
}

static gboolean read_manifest(OutputDir *output, GError **error)
{
    /* Whatever the file says, a path cannot lead out of the folder. */
    static Pattern format = PATTERN("^(?!" STAMP ")(?:.* )?((?:[a-z]+/)?[\\w~-][\\w.~-]*)\\n");
    g_autofree char *path = g_build_filename(output->folder, MANIFEST, NULL);
    g_autoptr(FILE) manifest = fopen(path, "re");
    if (!manifest)
        return errno == ENOENT || fail(output, MANIFEST, error);
    char line[LONGEST_LINE];
    while (fgets(line, sizeof line, manifest)) {
        g_autofree char *file = g_str_is_ascii(line) ? pattern_capture(&format, line, 1) : NULL;
        if (file)
            site_index_put_file(output->index, NULL, file, NULL);
    }
    return !ferror(manifest) || fail(output, MANIFEST, error);
}

gboolean output_dir_use_index(OutputDir *output, Store *index, gboolean is_new, GError **error)
{
    output->index = index;
    output->is_new_index = is_new;
    if (!is_new)
        return TRUE;
    if (!read_manifest(output, error) || !store_check(index, error))
        return FALSE;
    /* The front page is put last, which would be late to find that the folder is someone's. */
    return site_index_has_file(index, SITE_FRONT_PAGE) || size_of(output, SITE_FRONT_PAGE) < 0 ||
           refuse_foreign_file(output, SITE_FRONT_PAGE, error);
}

gboolean output_dir_keep(OutputDir *output, const char *owner, const char *path,
                         const char *fingerprint)
{
    if (!site_index_has_fingerprint(output->index, path, fingerprint) || size_of(output, path) <= 0)
        return FALSE;
    site_index_put_file(output->index, owner, path, fingerprint);
    return TRUE;
}

static gboolean cut_stamp(OutputDir *output, GError **error)
{
    g_autofree char *stamp = g_steal_pointer(&output->stamp);
    return !stamp ||
           ftruncate(output->manifest, size_of(output, MANIFEST) -
                                           (gint64)(strlen(STAMP "\n") + strlen(stamp))) == 0 ||
           fail(output, MANIFEST, error);
}

static gboolean append_line(OutputDir *output, const char *start, const char *end, GError **error)
{
    /* After a failure, the last line may have been cut short by a full disk. */
    g_autofree char *line = g_strconcat(output->is_new_index ? "\n" : "", start, end, "\n", NULL);
    return open_manifest(output, O_CREAT, error) &&
           (write(output->manifest, line, strlen(line)) == (gssize)strlen(line) ||
            fail(output, MANIFEST, error));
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

gboolean output_dir_put(OutputDir *output, const char *owner, const char *path, const char *text,
                        const char *fingerprint, GError **error)
{
    gint64 size = size_of(output, path);
    gboolean is_ours = site_index_has_file(output->index, path);
    gboolean is_same = size == (gint64)strlen(text) && holds(output, path, text);
    if (!store_check(output->index, error))
        return FALSE;
    if (!is_ours && !is_same && size >= 0)
        return refuse_foreign_file(output, path, error);
    if (!is_ours && !(cut_stamp(output, error) && append_line(output, "", path, error)))
        return FALSE;
    if (!is_same && !(cut_stamp(output, error) && replace(output, path, text, error)))
        return FALSE;
    site_index_put_file(output->index, owner, path, fingerprint);
    output->written += !is_same;
    return TRUE;
}

static gboolean remove_unowned(OutputDir *output, GError **error)
{
    g_autoptr(GPtrArray) paths = site_index_take_unowned(output->index);
    if (!store_check(output->index, error) || (paths->len && !cut_stamp(output, error)))
        return FALSE;
    EACH (const char, path, paths)
        if (unlinkat(output->fd, path, 0) != 0 && errno != ENOENT)
            return fail(output, path, error);
    output->removed = paths->len;
    return TRUE;
}

static gboolean rewrite_manifest(OutputDir *output, const char *stamp, GError **error)
{
    g_autofree char *path = g_build_filename(output->folder, MANIFEST, NULL);
    g_autoptr(Outfile) file = outfile_open(path, error);
    if (!file)
        return FALSE;
    site_index_list_files(output->index, outfile_stream(file));
    if (stamp)
        fprintf(outfile_stream(file), STAMP "%s\n", stamp);
    return store_check(output->index, error) && outfile_commit(file, TRUE, error);
}

gboolean output_dir_finish(OutputDir *output, const char *stamp, GError **error)
{
    if (!remove_unowned(output, error))
        return FALSE;
    /* The stamp vouches for pages that will not be looked at again, so a power cut must not empty
     * them. A single one is the front page, which every run compares. */
    if (stamp && output->written > 1 && syncfs(output->fd) != 0)
        return fail(output, "", error);
    if (output->is_new_index || output->removed
            ? !rewrite_manifest(output, stamp, error)
            : !output->stamp && !append_line(output, STAMP, stamp, error))
        return FALSE;
    g_log(G_LOG_DOMAIN,
          output->is_new_index || output->written > 1 || output->removed ? G_LOG_LEVEL_MESSAGE
                                                                         : G_LOG_LEVEL_INFO,
          "site %s: %u file%s written, %u removed", output->folder, output->written,
          text_plural(output->written), output->removed);
    return TRUE;
}
