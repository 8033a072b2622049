/* Tells when every page of a kept site must be written again. */
#pragma once

#include "store/context.h"

/* A hash of all that shapes the pages, apart from the reports: program, templates, settings and
 * rules. */
char *setup_hash(const Config *config, Store *store);
