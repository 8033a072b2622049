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

/* Takes `file`, and returns it if its stream is open. */
static Outfile *checked(Outfile *file, GError **error)
{
    if (file->stream)
        return file;
    fail(file, error);
    outfile_free(file);
    return NULL;
}

Outfile *outfile_replace(const char *path, const char *temporary, int mode, GError **error)
{
    Outfile *file = g_new(Outfile, 1);
    *file = (Outfile){g_strdup(path),
                      temporary ? g_strdup(temporary) : g_strconcat(path, ".XXXXXX", NULL), NULL};
    int fd = temporary
                 ? open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, mode)
                 : g_mkstemp_full(file->temporary, O_WRONLY | O_CLOEXEC, mode);
    file->stream = fd < 0 ? NULL : fdopen(fd, "w");
    return checked(file, error);
}

Outfile *outfile_open(const char *path, GError **error)
{
    struct stat old;
    gboolean exists = stat(path, &old) == 0;
    gboolean is_stdout = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    if (is_stdout || (exists && !S_ISREG(old.st_mode))) {
        Outfile *file = g_new(Outfile, 1);
        *file = (Outfile){g_strdup(path), NULL, is_stdout ? stdout : fopen(path, "we")};
        return checked(file, error);
    }
    g_autofree char *target = exists ? realpath(path, NULL) : NULL; /* keeps a symbolic link */
    Outfile *file = outfile_replace(target ? target : path, NULL, 0666, error);
    if (file && exists)
        fchmod(fileno(file->stream), old.st_mode & ACCESSPERMS);
    return file;
}

const char *outfile_temporary_path(const Outfile *file)
{
    return file->temporary;
}

FILE *outfile_stream(Outfile *file)
{
    return file->stream;
}

gboolean outfile_commit(Outfile *file, gboolean sync, GError **error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return fail(file, error);
    if (!file->temporary)
        return TRUE;
    if ((sync && fsync(fileno(file->stream)) != 0) || rename(file->temporary, file->path) != 0)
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
    return outfile_commit(file, TRUE, error);
}
