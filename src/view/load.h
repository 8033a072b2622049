/* Reads the reports of an output. It judges nothing, so call incidents_update first. */
#pragma once

#include "store/context.h"
#include "store/selection.h"

typedef struct {
    Window window;
    const GArray *serials; /* gint64; NULL for the window's reports and its set-aside mail */

    /* These two add reports to the background. */
    gboolean with_open;    /* those of every breakage that is open or red */
    const GArray *watched; /* those of the closed breakages of these PRs (int); may be NULL */
} LoadRequest;

Selection *load_reports(const Context *context, const LoadRequest *request, GError **error);

/* The moment at which states are taken. Only a window that reaches the present uses the clock, so
 * that otherwise the same store gives the same result. */
gint64 load_as_of(const Context *context, const Window *window);

/* When the watched Buildbot was last read to the end, or 0. */
gint64 load_last_poll(const Context *context);

/* Reads `serials` a part at a time, to bound the memory, and calls `visit` for each part until that
 * fails. A part never ends between two reports that are next to each other and on one PR. */
typedef gboolean (*PartVisitor)(const Selection *part, gpointer data, GError **error);
gboolean load_in_parts(const Context *context, const Window *window, const GArray *serials,
                       PartVisitor visit, gpointer data, GError **error);
