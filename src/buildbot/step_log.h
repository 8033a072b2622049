/* Reads as little of a failed step's logs as it takes to know what they show. */
#pragma once

#include "buildbot/api.h"
#include "model/build.h"
#include "store/context.h"

typedef struct {
    const BuilderState *builder;
    const Build *build;
    const cJSON *json;   /* the step as Buildbot lists it; NULL if no step has the failure */
    const cJSON *sequel; /* a later step that prints more of its output; may be NULL */
    const Step *earlier; /* the same step in the failed build before; may be NULL */
} FailedStep;

/* Sets the step's log, its page and its fingerprint. The log may be that of the earlier step. */
gboolean step_log_read(Api *api, const FailedStep *failed, Step *step);

/* Returns the first `lines` of a step's output, or "" if that is gone or too large. */
char *step_log_start(Api *api, const FailedStep *step, int lines);

/* Cause *, with their ids. */
GPtrArray *step_log_causes(const Config *config, GBytes *kept, const char *builder, gint64 number);

/* Applies the present rules to all stored logs, in the caller's transaction. */
void step_log_diagnose_all(const Context *context);
