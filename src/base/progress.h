/* Reports the progress of long work. cli/ decides whether it is shown. */
#pragma once

#include <glib.h>

/* `task` is NULL when the work has ended. */
typedef void (*ProgressHandler)(const char *task, guint64 done, guint64 total);

void progress_set_handler(ProgressHandler handler);

/* Cheap enough to call for every mail. The unit is the caller's; `total` is 0 if unknown. */
void progress_update(const char *task, guint64 done, guint64 total);

void progress_end(void);
