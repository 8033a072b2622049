/* The part of `check` that asks Buildbot. */
#pragma once

#include "config/config.h"

/* Tries the configured Buildbot, and says what it found. `error` must not be NULL. */
char *check_buildbot(const Config *config, GError **error);
