#include "job/self_service.h"

#include "base/error.h"

gboolean self_service_read_mailbox(const Job *job, GError **error)
{
    return !job->config->subscriptions.source ||
           error_set(error, ERROR_CONFIG, "this part is not built yet");
}
