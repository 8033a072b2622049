/* Subscribes the rows of a CSV file. */
#pragma once

#include "subscribe/desk.h"

/* Warns of each bad row, keeps the others, and then fails with ERROR_DATA. "-" is standard
 * input. */
gboolean enrol_file(const Desk *desk, const char *path, GError **error);
