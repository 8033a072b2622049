#include "config/secret.h"

#include "base/child.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

gboolean secret_file_is_public(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IROTH);
}

static char *read_file(const char *path, GError **error)
{
    if (secret_file_is_public(path)) {
        error_set(error, ERROR_CONFIG,
                  "password_file %s can be read by anyone; run chmod o-r on it", path);
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    char *text = text_read_file(path, LIMIT_CONFIG_BYTES, &cause);
    if (!text)
        error_set(error, ERROR_CONFIG, "cannot read password_file %s", cause->message);
    return text;
}

/* Neither the command nor its output is quoted in an error: either may hold the secret. */
static char *run_command(const Account *account, GError **error)
{
    ChildRequest request = {.command = account->password_command, .timeout = account->timeout};
    g_auto(ChildResult) result = {0};
    if (!child_run(&request, &result, error))
        return NULL;
    if (result.timed_out)
        error_set(error, ERROR_TEMPORARY,
                  "password_command did not end within %d seconds; it must not ask for input",
                  (int)account->timeout);
    else if (result.exit_code != 0)
        error_set(error, ERROR_TEMPORARY,
                  "password_command failed with exit code %d; run it by hand to see why",
                  result.exit_code);
    else
        return text_decode(result.output->str, result.output->len, NULL);
    return NULL;
}

char *secret_read(const Account *account, GError **error)
{
    g_autofree char *secret = account->password_file ? read_file(account->password_file, error)
                              : account->password_command
                                  ? run_command(account, error)
                                  : g_strdup(account->password ? account->password : "");
    if (!secret)
        return NULL;
    secret[strcspn(secret, "\r\n")] = '\0';
    if (*secret)
        return g_steal_pointer(&secret);
    error_set(error, ERROR_CONFIG,
              "the password is empty; give it in the first line of password_file or of "
              "password_command's output");
    return NULL;
}
