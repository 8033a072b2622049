/* Subscribes the rows of a CSV file. */
#pragma once

#include "subscribe/subscriptions.h"

/* Warns of each bad row, keeps the others, and then fails with ERROR_DATA. "-" is standard
 * input. */
gboolean csv_import_file(const Context *context, const char *path, GError **error);
