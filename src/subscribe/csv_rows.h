/* Reads a spreadsheet of subscribers: one rule a row. No I/O. */
#pragma once

#include "subscribe/change.h"

typedef struct {
    int line;
    char *address; /* NULL if there is only a remark */
    Change *change;
    char *suspended; /* why, if the row says that the address is */
    char *remark;    /* for the operator, or NULL */
    gboolean bad;    /* the row was not read, and the remark says why */
} SubscriberRow;

/* SubscriberRow *, in the order of the lines. `text` is as text_decode gives it. */
GPtrArray *csv_rows_read(const char *text);
