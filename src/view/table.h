/* A digest's table of builders. */
#pragma once

#include "base/json.h"
#include "view/view.h"

/* The table's title, or NULL if this digest has no table. */
const char *table_title(const View *view);

/* Adds at most `most` rows to the section's "rows", and sets "other_rows". Returns how many rows
 * there was no room for. */
int table_fill(cJSON *section, const View *view, int most);

/* Whether the reader follows these builders, and so gets a line of words for each. */
gboolean table_has_lines(const View *view);
