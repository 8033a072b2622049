#include "config/private_files.h"

#include "base/error.h"
#include "base/list.h"
#include "base/outfile.h"
#include "base/url.h"

gboolean private_files_check_one(const char *path, const char *role, const char *site,
                                 GError **error)
{
    return !path || !site || !outfile_is_within(path, site) ||
           error_set(error, ERROR_CONFIG,
                     "a site in %s would publish %s, %s; keep that out of the site's folder", site,
                     role, path);
}

gboolean private_files_check(const Config *config, const char *site, GError **error)
{
    if (!private_files_check_one(config->store.path, "the store", site, error) ||
        !private_files_check_one(config->path, "the config", site, error) ||
        !private_files_check_one(config->smtp.account.password_file, "a password file", site,
                                 error))
        return FALSE;
    EACH (const SourceConfig, source, config->sources) {
        const Account *account = &source->account;
        gboolean holds_commands =
            config_is_command_source(config, source) && !url_scheme(account->url);
        if (!private_files_check_one(account->password_file, "a password file", site, error) ||
            (holds_commands &&
             !private_files_check_one(account->url, "the command mailbox", site, error)))
            return FALSE;
    }
    return TRUE;
}
