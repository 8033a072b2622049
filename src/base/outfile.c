#include "base/outfile.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Outfile {
    char *path;
    char *temporary; /* NULL when writing in place */
    FILE *stream;
};

static gboolean fail(const Outfile *file, GError **error)
{
    return error_set(error, ERROR_IO, "cannot write %s: %s",
                     file->stream == stdout ? "standard output" : file->path, g_strerror(errno));
}

static FILE *open_beside(Outfile *file, const struct stat *replaced)
{
    char *target = replaced ? realpath(file->path, NULL) : NULL; /* keeps a symbolic link */
    if (target) {
        g_free(file->path);
        file->path = g_strdup(target);
        free(target);
    }
    file->temporary = g_strconcat(file->path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(file->temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0)
        return NULL;
    if (replaced)
        fchmod(fd, replaced->st_mode & ACCESSPERMS);
    return fdopen(fd, "w");
}

Outfile *outfile_open(const char *path, GError **error)
{
    g_autoptr(Outfile) file = g_new0(Outfile, 1);
    file->path = g_strdup(path);
    struct stat present;
    gboolean exists = stat(path, &present) == 0;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        file->stream = stdout;
    else if (exists && !S_ISREG(present.st_mode))
        file->stream = fopen(path, "we");
    else
        file->stream = open_beside(file, exists ? &present : NULL);
    if (!file->stream) {
        fail(file, error);
        return NULL;
    }
    return g_steal_pointer(&file);
}

FILE *outfile_stream(Outfile *file)
{
    return file->stream;
}

gboolean outfile_commit(Outfile *file, GError **error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return fail(file, error);
    if (!file->temporary)
        return TRUE;
    if (fsync(fileno(file->stream)) != 0 || rename(file->temporary, file->path) != 0)
        return fail(file, error);
    g_clear_pointer(&file->temporary, g_free);
    return TRUE;
}

void outfile_free(Outfile *file)
{
    if (file->stream && file->stream != stdout)
        fclose(file->stream);
    if (file->stream && file->temporary)
        unlink(file->temporary);
    g_free(file->temporary);
    g_free(file->path);
    g_free(file);
}

gboolean outfile_write(const char *path, const char *text, GError **error)
{
    g_autoptr(Outfile) file = outfile_open(path, error);
    if (!file)
        return FALSE;
    fputs(text, file->stream);
    return outfile_commit(file, error);
}
