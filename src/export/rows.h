/* One row a report, for other programs. docs/archive.md lists the columns. */
#pragma once

#include "export/entries.h"

#include <stdio.h>

/* Both stop early when `out` has failed, and leave it to the caller to say so. */
void rows_write_jsonl(const GPtrArray *entries, GTimeZone *zone, FILE *out);
void rows_write_csv(const GPtrArray *entries, GTimeZone *zone, FILE *out);

void rows_write_csv_heading(FILE *out);
