/* What every page depends on, apart from the store. */
#pragma once

#include "config/config.h"

/* A hash of the version, the settings that pages show, and the templates. */
char *setup_hash(const Config *config);
