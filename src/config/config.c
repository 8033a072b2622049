#include "config/config.h"

#include "base/error.h"

const char *const config_order_names[] = {"pr", "builder", NULL};

gboolean config_is_command_source(const Config *config, const SourceConfig *source)
{
    return config->subscriptions.source && source->name &&
           g_ascii_strcasecmp(config->subscriptions.source, source->name) == 0;
}

Preferences config_preferences(const Config *config)
{
    return (Preferences){config->digest.format, EVERY_DAY, config->digest.at,
                         config->digest.timezone};
}

gboolean config_can_send(const Config *config)
{
    return config->smtp.account.url || config->smtp.sendmail;
}

gboolean config_check_sender(const Config *config, gboolean dry_run, GError **error)
{
    const char *file = config->path ? config->path : "there is no config";
    if (!config->digest.from)
        return error_set(error, ERROR_CONFIG,
                         "%s: mail needs a sender; add \"from = ADDRESS\" to [digest]", file);
    if (!dry_run && !config_can_send(config))
        return error_set(error, ERROR_CONFIG, "%s: no way to send; add url or sendmail to [smtp]",
                         file);
    return TRUE;
}
