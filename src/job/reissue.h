/* The daily digests of the past, as mail. */
#pragma once

#include "job/job.h"
#include "model/window.h"

#include <stdio.h>

/* Writes an mbox with one mail for each period of [digest] that has a matching report. Each is
 * judged by what was known at its cut-off, and has no size limit. `filter` may be NULL. */
gboolean reissue_digests(const Job *job, const Window *window, const Filter *filter, FILE *out,
                         GError **error);
