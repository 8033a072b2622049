/* What is wrong with an installation, as far as its store shows. */
#pragma once

#include "store/context.h"

typedef struct {
    char *part; /* "store", "run", "source NAME", "buildbot", "mail", "subscriptions" or "site" */
    char *message;
} Fault;

/* The steps of `run` whose faults leave no other trace in the store. */
#define HEALTH_MAIL "mail"
#define HEALTH_SITE "site"
#define HEALTH_STORE "store"

/* Stores how a step ended. `error` is NULL if it went well. */
void health_record(const Context *context, const char *part, const GError *error);

void health_record_run(const Context *context);

/* When `run` last began, or 0. */
gint64 health_last_run(Store *store);

/* Returns Fault *. It contacts nobody and writes nothing. */
GPtrArray *health_faults(const Context *context);
