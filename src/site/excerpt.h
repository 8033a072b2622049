/* A build's log as a page shows it. */
#pragma once

#include "base/json.h"
#include "model/cause.h"
#include "store/store.h"

/* Sets "log", split around the line that shows `cause`, and "cut" if only the part around that line
 * fits. It takes the bytes from `room`, and without any left sets only "cut". */
void excerpt_put(cJSON *object, Store *store, gint64 serial, const Cause *cause, gsize *room);
