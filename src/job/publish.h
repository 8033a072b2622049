/* Keeps the configured site current. */
#pragma once

#include "job/job.h"

/* The step of `run`. */
gboolean publish_if_configured(const Job *job, GError **error);
