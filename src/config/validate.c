#include "config/validate.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"

#include <string.h>
#include <sys/stat.h>

#define SHORTEST_RETENTION_DAYS 7

static gboolean require(gboolean holds, const char *problem, GError **error)
{
    return holds || error_set(error, ERROR_CONFIG, "%s", problem);
}

static gboolean readable_by_anyone(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IROTH);
}

static gboolean check_login(const Config *config, const Account *account, gboolean needed,
                            GError **error)
{
    int secrets = !!account->password + !!account->password_file + !!account->password_command;
    return require(secrets <= 1, "keep only one of password, password_file and password_command",
                   error) &&
           require(account->user || !(needed || secrets), "no login name; add \"user = NAME\"",
                   error) &&
           require(secrets || !account->user, "no password; add password_file or password_command",
                   error) &&
           require(!account->password || !readable_by_anyone(config->path),
                   "a password stands in a file that anyone can read; run chmod o-r on it, or use "
                   "password_file",
                   error);
}

static gboolean check_source(const Config *config, const SourceConfig *source, GError **error)
{
    const char *url = source->account.url;
    /* `init` writes a source with neither: it waits to be filled in. */
    if (!url)
        return require(!source->account.user, "no url; add \"url = imaps://HOST/INBOX\"", error);
    return check_login(config, &source->account, g_str_has_prefix(url, "imap"), error);
}

static gboolean check_subscriptions(const Config *config, GError **error)
{
    gboolean found = FALSE;
    EACH (const SourceConfig, source, config->sources)
        found = found || (source->account.url && config_is_command_source(config, source));
    return require(found || !config->subscriptions.source,
                   "source names no [source NAME] section; add one for the command mailbox",
                   error) &&
           require(config->subscriptions.source || !config->subscriptions.address,
                   "nothing reads the mail to that address; add \"source = NAME\"", error);
}

gboolean validate_section(const Config *config, const char *section, gconstpointer record,
                          GError **error)
{
    if (strcmp(section, "source") == 0)
        return check_source(config, record, error);
    if (strcmp(section, "subscriptions") == 0)
        return check_subscriptions(config, error);
    if (strcmp(section, "smtp") == 0)
        return require(!config->smtp.account.url || !config->smtp.sendmail,
                       "keep only one of url and sendmail", error) &&
               check_login(config, &config->smtp.account, FALSE, error);
    if (strcmp(section, "store") == 0)
        return require(
            config->store.retention == 0 ||
                config->store.retention >= SHORTEST_RETENTION_DAYS * DAY,
            "retention must be off or at least " G_STRINGIFY(SHORTEST_RETENTION_DAYS) "d", error);
    if (strcmp(section, "rule") == 0) {
        const CauseRule *rule = record;
        return require(rule->pattern != NULL, "no pattern; add \"pattern = REGEX\"", error) &&
               require((int)rule->kind >= 0, "no kind; add one, such as \"kind = infra\"", error);
    }
    return TRUE;
}
