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
    char *pull;     /* the pull_name that it is filed under */
    Cause *cause;   /* the incident's; only its test, place and summary */
    Verdict verdict;
    char *incident;
    gboolean is_breakage;
    IncidentState state; /* as stored, so never STATE_STALE */

    /* Pull *: that PR or direct push, or else the suspects. They have no commits or files. */
    GPtrArray *changes;
    GPtrArray *names; /* char *: the pull_name of each */
    char *commits; /* the SHAs and pull_names of these, and of what reverted or fixed the failure */

    /* These three cover all causes of the report. */
    char *tests;
    char *messages;
    char *ids; /* on each line an incident's id, and then other ids that lead to it, with spaces */
} SearchEntry;

/* SearchEntry *, by time. */
GPtrArray *search_entries_in(Store *store, const Window *span);

/* The ids (char *) of the breakages that are open at `as_of`. Sets `since` to the time of their
 * first report, or to 0. */
GPtrArray *search_entries_open(Store *store, gint64 as_of, gint64 *since);
