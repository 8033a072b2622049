/* Asks Buildbot about recent reports. */
#pragma once

#include "store/context.h"

/* The step of `run`. Buildbot's trouble never fails it: only the store's does. */
gboolean refresh_if_configured(const Context *context, GError **error);

/* The command. Also fails, with ERROR_TEMPORARY or ERROR_DENIED, while Buildbot owes answers that
 * it could not give. */
gboolean refresh_reports(const Context *context, GError **error);

/* Adds a sentence to `warnings` if the last refresh left questions open that it should have
 * answered. Editions and `status` show it. */
void refresh_list_gaps(const Context *context, GPtrArray *warnings);

/* Tries the configured Buildbot, and says what it found. */
char *refresh_check(const Config *config, GError **error);
