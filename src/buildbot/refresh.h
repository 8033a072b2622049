/* Polls Buildbot about recent reports and watched builders, within one run's budget. */
#pragma once

#include "store/context.h"

/* The step of `run`, which reads the watched builds at most every five minutes. It fails only if
 * the store does; Buildbot's errors are logged. */
gboolean refresh_if_configured(const Context *context, GError **error);

/* The `refresh` command. It also fails, with ERROR_TEMPORARY or ERROR_DENIED, while a poll that
 * Buildbot failed is waiting for its retry. */
gboolean refresh_reports(const Context *context, GError **error);
