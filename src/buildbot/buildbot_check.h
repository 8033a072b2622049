/* The part of `check` that asks Buildbot. */
#pragma once

#include "config/config.h"

/* Tries the configured Buildbot, and says what it found. */
char *buildbot_check(const Config *config, GError **error);
