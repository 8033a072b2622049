/* The config, store, templates and clock of one run. All of them are borrowed. */
#pragma once

#include "config/config.h"
#include "store/store.h"
#include "template/templates.h"

typedef struct {
    const Config *config;
    Store *store;
    Mustache *templates;
    gint64 now; /* fixed for the whole run, and set by --now */
} Context;
