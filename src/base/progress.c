#include "base/progress.h"

static ProgressHandler current_handler;

void progress_set_handler(ProgressHandler handler)
{
    current_handler = handler;
}

void progress_update(const char *task, guint64 done, guint64 total)
{
    if (current_handler)
        current_handler(task, done, total);
}

void progress_end(void)
{
    progress_update(NULL, 0, 0);
}
