#include "job/refresh.h"

#include "base/error.h"

gboolean refresh_if_configured(const Job *job, GError **error)
{
    return !job->config->buildbot.url ||
           error_set(error, ERROR_CONFIG, "this part is not built yet");
}

void refresh_list_gaps(G_GNUC_UNUSED const Job *job, G_GNUC_UNUSED GPtrArray *warnings)
{
}

char *refresh_check(G_GNUC_UNUSED const Config *config, GError **error)
{
    error_set(error, ERROR_CONFIG, "this part is not built yet");
    return NULL;
}
