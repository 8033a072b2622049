/* Finds a cause in what is kept of a report's log. */
#pragma once

#include "model/cause.h"
#include "store/store.h"

/* Returns the excerpt from the report's mail if that shows the cause, and otherwise the kept part
 * of its full log. NULL if there is neither. */
char *log_showing(Store *store, gint64 serial, const Cause *cause);

/* Returns a pointer into `log`, or NULL if it does not show the cause. */
char *log_find_cause(char *log, const Cause *cause);
