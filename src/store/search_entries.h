/* Reads what the site's search knows of each failure. A selection would cost several times as much,
 * and a whole day is read for each new report. */
#pragma once

#include "model/pull.h"
#include "model/report.h"
#include "model/window.h"
#include "store/store.h"

/* A row of `failures`. Lists of texts are lines, and NULL if they are empty. */
typedef struct {
    Report *report; /* only its serial, time, builder, worker, number, URL and people */
    char *pull;     /* the pull_name of its PR or direct push */
    Cause *cause;   /* the incident's; only what names it */
    Verdict verdict;
    char *incident;
    gboolean is_breakage;
    IncidentState state;

    /* Pull *: that PR or direct push, or else the suspects. They have no commits or files. */
    GPtrArray *changes;
    GPtrArray *names; /* char *: the pull_name of each */
    char *commits; /* the SHAs and pull_names of these, and of what reverted or fixed the failure */

    /* These three cover all causes of the report. */
    char *tests;
    char *messages;
    char *ids; /* of the causes and their incidents, present and former */
} SearchEntry;

/* SearchEntry *, by time, with the states at `as_of`. It keeps to site_rows_limit. */
GPtrArray *search_entries_in(Store *store, const Window *span, gint64 as_of);

/* The time of the first report of the breakages that are open at `as_of`; 0 if none is. */
gint64 search_entries_open_since(Store *store, gint64 as_of);
