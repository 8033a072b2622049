/* Reads the operand that names what a command is about. */
#pragma once

#include "config/config.h"

/* The pull_name of the PR that a number or a URL names, or NULL. */
char *target_pull(const Config *config, const char *target);

/* The id of an incident or a failure, which may stand in the URL of its page; or NULL. */
char *target_id(const char *target);
