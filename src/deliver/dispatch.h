/* Empties the outbox. docs/delivery.md says what happens to a mail that is not taken. */
#pragma once

#include "store/context.h"

typedef struct Dispatch Dispatch;

/* Connects only once there is something to send. */
Dispatch *dispatch_new(const Context *context);
void dispatch_free(Dispatch *dispatch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dispatch, dispatch_free)

/* For a caller that has not checked whether the alerts of earlier runs are still true. */
void dispatch_hold_old_alerts(Dispatch *dispatch);

/* Tries each mail that is due, or every mail if `at_once` is set. Fails only if the store does. */
gboolean dispatch_due(Dispatch *dispatch, gboolean at_once, GError **error);

/* Fails if any mail is left in the outbox, giving the most serious reason, or if a mail was given
 * up without an answer. */
gboolean dispatch_finish(Dispatch *dispatch, GError **error);

/* Tries the configured way of sending, without sending. */
gboolean dispatch_check(const Config *config, GError **error);
