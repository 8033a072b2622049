/* Reads a config file into the settings. */
#pragma once

#include "config/config.h"

/* Fails with ERROR_CONFIG, naming file, line and remedy. */
Config *config_load(const char *path, GError **error);

/* As config_load, from text in memory. Relative paths are taken from the folder of `path`. */
Config *config_parse(const char *text, const char *path, GError **error);

/* The defaults alone. */
Config *config_new(void);

void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)
