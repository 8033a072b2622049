/* Empties the outbox. docs/operating.md says what happens to a mail that is not taken. */
#pragma once

#include "config/config.h"
#include "store/store.h"

typedef struct Dispatch Dispatch;

/* Connects only once there is something to send. */
Dispatch *dispatch_new(const Config *config, Store *store, gint64 now);
void dispatch_free(Dispatch *dispatch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dispatch, dispatch_free)

/* Tries each mail whose time has come, or with `at_once` all. Fails only if the store does. */
gboolean dispatch_due(Dispatch *dispatch, gboolean at_once, GError **error);

/* Fails while anything is left in the outbox, with the gravest reason; also if a mail was given
 * up in doubt. */
gboolean dispatch_finish(Dispatch *dispatch, GError **error);

/* Tries the configured way of sending, without sending. */
gboolean dispatch_check(const Config *config, GError **error);
