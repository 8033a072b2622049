/* Some of the site's reports, judged together: those of a week, those of a month that have no PR,
 * or those of the open breakages. */
#pragma once

#include "site/page.h"
#include "view/load.h"

typedef struct {
    Selection *loaded;
    Digest *digest;      /* all that the site shows of the loaded reports */
    GHashTable *pages;   /* as in a View */
    GHashTable *authors; /* a Pull to the result of segment_author */

} Segment;

Segment *segment_load(Site *site, const LoadRequest *request, GError **error);
void segment_free(Segment *segment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Segment, segment_free)

/* The segment's reports from that span of time. */
Digest *segment_digest(const Segment *segment, const Window *span);

/* `outline` may be NULL. */
View segment_view(const Site *site, const Segment *segment, const Digest *digest,
                  const Outline *outline);

/* What names the page of the PR's author: the login in lower case, or else the name. NULL if the
 * author has no page. Borrowed. */
const char *segment_author(const Segment *segment, const Pull *pull);
