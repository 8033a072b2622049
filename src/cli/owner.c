#include "cli/owner.h"

#include "base/error.h"
#include "base/outfile.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

static struct stat status_of(const char *path)
{
    g_autofree char *nearest = outfile_nearest(path);
    struct stat status;
    return stat(nearest, &status) == 0 ? status : (struct stat){0};
}

uid_t owner_of(const char *path)
{
    return status_of(path).st_uid;
}

gboolean owner_become(const char *store_path, GError **error)
{
    struct stat store = status_of(store_path);
    if (geteuid() != 0 || store.st_uid == 0)
        return TRUE;
    const struct passwd *user = getpwuid(store.st_uid);
    g_autofree char *name = user ? g_strdup(user->pw_name) : g_strdup_printf("%u", store.st_uid);
    gid_t group = user ? user->pw_gid : store.st_gid;
    if (user) /* for password_command and sendmail */
        g_setenv("HOME", user->pw_dir, TRUE);
    if ((user ? initgroups(name, group) : setgroups(0, NULL)) != 0 || setgid(group) != 0 ||
        setuid(store.st_uid) != 0)
        return error_set(error, ERROR_IO,
                         "cannot act as user %s, who owns the store: %s; run this as that user",
                         name, g_strerror(errno));
    g_message("acting as user %s, who owns the store", name);
    return TRUE;
}
