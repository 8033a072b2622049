/* Loads some reports with the evidence on them, and has them judged. Every output starts here. The
 * cost depends on the reports that are asked for, not on the size of the store. */
#pragma once

#include "judge/analysis.h"
#include "store/context.h"
#include "store/evidence.h"

typedef struct {
    ReportQuery query;
    /* These two add reports to the background of the evidence. */
    gboolean with_open; /* those of every breakage that is open or red */
    const GArray
        *watched; /* those on these PRs (int), if a commit has resolved them; may be NULL */

    /* Keeps what Buildbot said after the window's end. An edition is news, and not a record. */
    gboolean with_later_answers;

    /* Unless 0, the histories of causes end here, or as soon after it as the chosen reports and
     * their breakages allow. A flake is then described as it was at that time. */
    gint64 horizon;
    /* Flakes are not traced back to their first report, so their ids and first times are not
     * those of other outputs, and the result does not depend on much older reports. */
    gboolean without_flake_starts;
} LoadRequest;

typedef struct {
    Evidence *evidence;
    Analysis *analysis;
} Loaded;

Loaded *load_reports(const Context *context, const LoadRequest *request, GError **error);
void load_free(Loaded *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loaded, load_free)

/* The moment that the states in a window describe. A window with no end does not use the clock, so
 * that the same store gives the same result. */
gint64 load_as_of(const Context *context, const Window *window);
