/* Finds the causes in one file, without a store. */
#pragma once

#include "job/job.h"
#include "model/report.h"

/* Report *, with causes: the reports in the file ("-" is standard input) or, if it holds none, one
 * that stands for the file as a bare log and has nothing but causes. */
GPtrArray *inquest_file(const Job *job, const char *path, GError **error);
