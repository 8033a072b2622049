/* Imports a spreadsheet of subscribers, which has one rule in each row. */
#pragma once

#include "subscribe/subscriptions.h"

typedef struct {
    int line;
    char *address; /* NULL if there is only a remark */
    Change *change;
    char *suspended; /* why, if the row says that the address is */
    char *remark;    /* for the operator, or NULL */
    gboolean bad;    /* the row was not read, and the remark says why */
} SubscriberRow;

/* Returns the rows (SubscriberRow *) of `text`, which comes from text_decode. */
GPtrArray *csv_import_parse(const char *text);

/* Subscribes the rows. Warns of each bad row, keeps the others, and then fails with ERROR_DATA. "-"
 * is standard input. */
gboolean csv_import_file(const Context *context, const char *path, GError **error);
