#include "site/output_dir.h"

#include "base/error.h"
#include "base/list.h"
#include "base/outfile.h"
#include "base/text.h"
#include "site/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAMP ".botdigest-stamp"
#define TEMPORARY ".botdigest-temporary"

struct OutputDir {
    char *folder;
    int fd; /* of the folder; it holds the lock */
    Manifest *manifest;
    GHashTable *made; /* the set of the subfolders that need not be made again */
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
    output->manifest = manifest_open(output->folder, error);
    /* The front page is put last, which would be late to find that the folder is someone's. */
    return output->manifest && (manifest_has(output->manifest, SITE_FRONT_PAGE) ||
                                size_of(output, SITE_FRONT_PAGE) < 0 ||
                                refuse_foreign_file(output, SITE_FRONT_PAGE, error));
}

OutputDir *output_dir_open(const char *folder, GError **error)
{
    g_autoptr(OutputDir) output = g_new(OutputDir, 1);
    *output = (OutputDir){.folder = g_strdup(folder),
                          .fd = -1,
                          .made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return open_and_lock(output, error) ? g_steal_pointer(&output) : NULL;
}

void output_dir_free(OutputDir *output)
{
    g_clear_pointer(&output->manifest, manifest_free);
    if (output->fd >= 0)
        close(output->fd);
    g_hash_table_unref(output->made);
    g_free(output->folder);
    g_free(output);
}

gboolean output_dir_has(const OutputDir *output, const char *path)
{
    return manifest_has(output->manifest, path) && size_of(output, path) > 0;
}

/* The temporary file has one fixed name, so that a crash leaves no litter that is not reused. */
static gboolean replace(OutputDir *output, const char *path, const char *text, GError **error)
{
    char *parent = g_path_get_dirname(path);
    if (g_hash_table_add(output->made, parent))
        mkdirat(output->fd, parent, 0777); /* if it is needed and fails, so does the commit */
    g_autofree char *target = g_build_filename(output->folder, path, NULL);
    g_autofree char *temporary = g_build_filename(output->folder, TEMPORARY, NULL);
    g_autoptr(Outfile) file = outfile_replace(target, temporary, 0666, error);
    if (!file)
        return FALSE;
    setbuf(outfile_stream(file), NULL); /* a buffer would split the text into two writes */
    fputs(text, outfile_stream(file));
    return outfile_commit(file, FALSE, error);
}

static char *read_file(const OutputDir *output, const char *path)
{
    g_autofree char *whole = g_build_filename(output->folder, path, NULL);
    char *text = NULL;
    g_file_get_contents(whole, &text, NULL, NULL);
    return text;
}

static gboolean remove_file(OutputDir *output, const char *path, GError **error)
{
    if (!manifest_has(output->manifest, path))
        return TRUE;
    if (unlinkat(output->fd, path, 0) != 0 && errno != ENOENT)
        return fail(output, path, error);
    manifest_remove(output->manifest, path);
    output->removed++;
    return TRUE;
}

gboolean output_dir_put(OutputDir *output, const char *path, const char *text, GError **error)
{
    if (!text)
        return remove_file(output, path, error);
    gint64 size = size_of(output, path);
    g_autofree char *present = size == (gint64)strlen(text) ? read_file(output, path) : NULL;
    gboolean is_same = g_strcmp0(present, text) == 0;
    if (!is_same && size >= 0 && !manifest_has(output->manifest, path))
        return refuse_foreign_file(output, path, error);
    output->written += !is_same;
    return manifest_add(output->manifest, path, error) &&
           (is_same || replace(output, path, text, error));
}

gboolean output_dir_finish(OutputDir *output, gboolean is_rewritten, GError **error)
{
    g_autoptr(GPtrArray) unwanted =
        is_rewritten ? manifest_unwanted(output->manifest) : g_ptr_array_new();
    EACH (const char, path, unwanted)
        if (!remove_file(output, path, error))
            return FALSE;
    if (!manifest_finish(output->manifest, error))
        return FALSE;
    g_log(G_LOG_DOMAIN,
          is_rewritten || output->written > 1 || output->removed ? G_LOG_LEVEL_MESSAGE
                                                                 : G_LOG_LEVEL_INFO,
          "site %s: %u file%s written, %u removed", output->folder, output->written,
          text_plural(output->written), output->removed);
    return TRUE;
}

char *output_dir_stamp(const OutputDir *output)
{
    return read_file(output, STAMP);
}

gboolean output_dir_set_stamp(OutputDir *output, const char *stamp, GError **error)
{
    if (!stamp)
        return unlinkat(output->fd, STAMP, 0) == 0 || errno == ENOENT || fail(output, STAMP, error);
    if ((output->written || output->removed) && syncfs(output->fd) != 0)
        return fail(output, "", error);
    return replace(output, STAMP, stamp, error);
}
