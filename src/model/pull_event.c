#include "model/pull_event.h"

void pull_event_free(PullEvent *event)
{
    g_free(event->repository);
    g_free(event->login);
    g_free(event->text);
    g_free(event);
}
