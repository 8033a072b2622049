/* Finds the causes in one file, without a store. */
#pragma once

#include "model/report.h"
#include "store/context.h"

/* Report *, with causes: the reports in the file ("-" is standard input) or, if it holds none, one
 * that stands for the file as a bare log and has nothing but causes. Unless `traces` is
 * NULL, it gets a list of TraceMatch * for each report. */
GPtrArray *explain_file(const Context *context, const char *path, GPtrArray *traces,
                        GError **error);
