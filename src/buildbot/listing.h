/* Lists the later builds of the builders that mail has reported, where watching does not. */
#pragma once

#include "buildbot/poll.h"
#include "store/episodes.h"

/* One builder's reports whose episodes may still change. */
typedef struct {
    GPtrArray *reports;       /* OpenReport * */
    const OpenReport *newest; /* of those */
    gint64 due;               /* when it should be listed */
} Listing;

/* Listing *, the most urgent first. */
GPtrArray *listing_all(const Context *context);

/* Marks each builder with a new report as changed, since its timeline may already hold that build.
 */
void listing_mark_new(const Context *context);

/* Stores the builds, and follows the builder's timeline. */
gboolean listing_read(const Poller *poller, const Listing *listing, GError **error);
