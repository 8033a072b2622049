/* What is kept of a report's log, as an alert or a page shows it. */
#pragma once

#include "base/json.h"
#include "model/cause.h"
#include "store/store.h"

/* Returns the excerpt from the report's mail if that shows the cause, and otherwise the kept part
 * of its full log. NULL if there is neither. */
char *log_showing(Store *store, gint64 serial, const Cause *cause);

/* Sets "log" to that text, split around the line that shows `cause`, and "cut" if only the part
 * around that line fits. It takes the bytes from `room`, and without any left sets only "cut". */
void log_put_excerpt(cJSON *object, Store *store, gint64 serial, const Cause *cause, gsize *room);
