#include "base/outfile.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Outfile {
    char *path;
    char *temporary; /* NULL when writing in place */
    FILE *stream;
    char *journal; /* see outfile_temporary_path */
};

#define MAX_LINKS 40

typedef struct {
    char *path;
    const char *role;
} ProtectedFile;

static GSList *protected_files; /* ProtectedFile * */

/* The newest file with a temporary name, for the signal handler. No command writes two at once. */
static const Outfile *volatile unfinished;

static void remove_unfinished(int number)
{
    if (unfinished && unfinished->journal)
        unlink(unfinished->journal);
    if (unfinished)
        unlink(unfinished->temporary);
    raise(number);
}

void outfile_clean_up_on_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    struct sigaction action = {.sa_handler = remove_unfinished, .sa_flags = SA_RESETHAND}, old;
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) /* as by nohup */
            sigaction(numbers[i], &action, NULL);
}

/* realpath fails for a path that does not exist yet. */
char *outfile_resolve(const char *path)
{
    char *done = g_path_is_absolute(path) ? g_strdup("/") : realpath(".", NULL);
    if (!done)
        return g_strdup(path);
    g_autoptr(GString) rest = g_string_new(path);
    for (int links = 0; rest->len;) {
        g_autofree char *name = g_strndup(rest->str, strcspn(rest->str, "/"));
        g_string_erase(rest, 0, (gssize)MIN(strlen(name) + 1, rest->len));
        g_autofree char *next = g_canonicalize_filename(name, done);
        g_autofree char *target = links < MAX_LINKS ? g_file_read_link(next, NULL) : NULL;
        if (!target) {
            text_replace(&done, g_steal_pointer(&next));
            continue;
        }
        links++;
        g_string_prepend(g_string_prepend_c(rest, '/'), target);
        if (g_path_is_absolute(target))
            text_replace(&done, g_strdup("/"));
    }
    return done;
}

char *outfile_nearest(const char *path)
{
    char *nearest = outfile_resolve(path);
    while (g_path_is_absolute(nearest) && access(nearest, F_OK) != 0)
        text_replace(&nearest, g_path_get_dirname(nearest));
    return nearest;
}

void outfile_protect(const char *path, const char *role)
{
    ProtectedFile file = {g_strdup(path), role};
    if (path)
        protected_files = g_slist_prepend(protected_files, g_memdup2(&file, sizeof file));
}

/* A file that does not exist yet can be known only by its name. */
static gboolean is_same_file(const char *resolved, const char *other)
{
    struct stat a, b;
    if (stat(resolved, &a) == 0 && stat(other, &b) == 0)
        return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    g_autofree char *other_resolved = outfile_resolve(other);
    return g_str_equal(resolved, other_resolved);
}

/* Whether `resolved` is `name` or a folder in that name. Takes `name`. */
static gboolean has_ancestor(char *name, const char *resolved)
{
    gboolean found;
    while (!(found = is_same_file(resolved, name)) && name[strspn(name, "/.")])
        text_replace(&name, g_path_get_dirname(name));
    g_free(name);
    return found;
}

gboolean outfile_is_within(const char *path, const char *folder)
{
    g_autofree char *resolved = outfile_resolve(folder);
    /* A web server follows links, so the name counts as well as the place that it leads to. */
    return has_ancestor(g_canonicalize_filename(path, NULL), resolved) ||
           has_ancestor(outfile_resolve(path), resolved);
}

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
    *file =
        (Outfile){g_strdup(path),
                  temporary ? g_strdup(temporary) : g_strconcat(path, ".XXXXXX", NULL), NULL, NULL};
    int fd = temporary
                 ? open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, mode)
                 : g_mkstemp_full(file->temporary, O_WRONLY | O_CLOEXEC, mode);
    file->stream = fd < 0 ? NULL : fdopen(fd, "w");
    unfinished = file->stream ? file : NULL;
    return checked(file, error);
}

/* Gives `fd` the owner and group of `wanted` if this user may, and as much of its mode as lets in
 * nobody whom `limit` keeps out. `limit` may be NULL. */
static void set_access(int fd, const struct stat *wanted, const struct stat *limit)
{
    /* Only root can give a file away, and only a member can give it to a group. */
    gboolean has_group =
        fchown(fd, geteuid() == 0 ? wanted->st_uid : (uid_t)-1, wanted->st_gid) == 0;
    mode_t allowed = limit ? limit->st_mode | S_IRWXU : ACCESSPERMS;
    if (limit && !(has_group && wanted->st_gid == limit->st_gid)) /* its members are others there */
        allowed = (allowed & ~S_IRWXG) | (allowed & S_IRWXO) << 3;
    fchmod(fd, wanted->st_mode & allowed & ACCESSPERMS);
}

void outfile_copy_access(int fd, const struct stat *model)
{
    set_access(fd, model, model);
}

void outfile_restrict(const char *path, const struct stat *limit)
{
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat own;
    if (fd >= 0 && fstat(fd, &own) == 0)
        set_access(fd, &own, limit);
    if (fd >= 0)
        close(fd);
}

static mode_t current_umask(void)
{
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    return mask;
}

Outfile *outfile_open_regular(const char *path, const struct stat *model, GError **error)
{
    g_autofree char *target = outfile_resolve(path);
    for (const GSList *link = protected_files; link; link = link->next) {
        const ProtectedFile *other = link->data;
        if (is_same_file(target, other->path)) {
            error_set(error, ERROR_USAGE, "%s is %s; name another file", path, other->role);
            return NULL;
        }
    }
    struct stat old;
    gboolean exists = lstat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        error_set(error, ERROR_IO, "cannot write %s: it is not a regular file", path);
        return NULL;
    }
    Outfile *file = outfile_replace(target, NULL, exists || model ? 0600 : 0666, error);
    if (!file || !(exists || model))
        return file;
    struct stat wanted = exists ? old : *model;
    if (!exists)
        wanted.st_mode = (wanted.st_mode | S_IRUSR | S_IWUSR) & DEFFILEMODE & ~current_umask();
    set_access(fileno(file->stream), &wanted, model);
    return file;
}

Outfile *outfile_open(const char *path, GError **error)
{
    struct stat old;
    gboolean is_stdout = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    if (!is_stdout && (stat(path, &old) != 0 || S_ISREG(old.st_mode)))
        return outfile_open_regular(path, NULL, error);
    Outfile *file = g_new(Outfile, 1);
    *file = (Outfile){g_strdup(path), NULL, is_stdout ? stdout : fopen(path, "we"), NULL};
    return checked(file, error);
}

const char *outfile_temporary_path(Outfile *file, const char *journal_suffix)
{
    file->journal = g_strconcat(file->temporary, journal_suffix, NULL);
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
    unfinished = NULL;
    g_clear_pointer(&file->temporary, g_free);
    return TRUE;
}

void outfile_free(Outfile *file)
{
    if (file->stream && file->stream != stdout)
        fclose(file->stream);
    if (file->stream && file->temporary)
        unlink(file->temporary);
    if (unfinished == file)
        unfinished = NULL;
    g_free(file->temporary);
    g_free(file->journal);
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
