/* Lists the later builds of the builders that mail has reported, where watching does not. */
#pragma once

#include "buildbot/poll.h"

/* One builder's reports whose episodes may still change. */
typedef struct {
    GPtrArray *reports; /* OpenReport *, newest first; never empty */
    gint64 due;         /* when it should be listed */
} Listing;

/* Listing *, the most urgent first. */
GPtrArray *listing_all(const Context *context);

const char *listing_builder(const Listing *listing);

/* Has the timelines be followed that may hold the build of a new report. */
void listing_mark_new(const Context *context);

/* Stores the builds, and follows the builder's timeline. Fails only if the store does. An error
 * from Buildbot goes to *server_error. */
gboolean listing_read(const Poller *poller, const Listing *listing, GError **server_error,
                      GError **error);
