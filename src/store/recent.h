/* Finds what was stored around the present, for those who look for news. */
#pragma once

#include "model/window.h"
#include "store/store.h"

/* The SHAs (char *) of the commits in `window` that refer to another change, oldest first. */
GPtrArray *recent_referring_commits(Store *store, const Window *window);

/* The time of the first report or commit that is dated after `now`; 0 if there is none. */
gint64 recent_next_time(Store *store, gint64 now);
