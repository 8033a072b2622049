/* One row a report, for other programs. docs/archive.md lists the columns. */
#pragma once

#include "view/selection.h"

#include <stdio.h>

/* Both stop early when `out` has failed, and leave it to the caller to say so. */
void rows_write_jsonl(const Selection *selection, FILE *out);
void rows_write_csv(const Selection *selection, FILE *out);
