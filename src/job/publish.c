#include "job/publish.h"

#include "base/error.h"

gboolean publish_if_configured(const Job *job, GError **error)
{
    return !job->config->site.path || error_set(error, ERROR_CONFIG, "this part is not built yet");
}
