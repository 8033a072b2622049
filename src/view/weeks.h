/* Judges any number of reports in bounded memory, by taking a week of them at a time. The weeks
 * are those of the calendar, so a result does not depend on which others are judged. */
#pragma once

#include "view/digest.h"
#include "view/load.h"

/* From Monday to Monday, in the zone of [digest]. */
Window weeks_at(const Context *context, gint64 time);

/* Moves *week, which starts out as {0}, to the next one that has a report in `window`. Returns
 * FALSE if there is none. */
gboolean weeks_next(const Context *context, const Window *window, Window *week);

/* The serials (gint64) of the reports in both `week` and `window`, less those that `filter` cannot
 * match whatever their verdict is. `filter` may be NULL. */
GArray *weeks_choose(const Context *context, const Window *window, const Window *week,
                     const Filter *filter);

/* A request for some reports of `week`, with the evidence up to the end of `window`. Later reports
 * count only as far as they can change a verdict. It borrows `serials`. */
LoadRequest weeks_request(const Window *window, const Window *week, const GArray *serials);
