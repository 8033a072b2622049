/* How each cause of a report began and ended on its builder, and which builders must be asked to
 * learn that. */
#pragma once

#include "model/report.h"
#include "store/store.h"

void episodes_read(Store *store, Report *report);

/* Returns TRUE if it differs from the stored one in more than its time and `listed_until`. */
gboolean episodes_put(Store *store, gint64 serial, const Episode *episode);

/* Call this when a report's causes change. A new cause inherits the episode of a removed one. */
void episodes_follow_causes(Store *store, gint64 serial);

/* Gives the red episodes that were last seen before `stale` the time at which their builder's
 * builds were last listed. */
void episodes_confirm_red(Store *store, const char *master, gint64 stale);

/* Makes the red episodes of the reports from before `time` unknown: those of one builder, or with
 * no name those of the builders that are not stored. */
void episodes_forget_red(Store *store, const char *master, const char *builder, gint64 time);

/* A report whose builder's later builds must be listed. */
typedef struct {
    gint64 serial;
    char *builder;
    char *url;
    gint64 time;
    gint64 number;
    gint64 from;     /* the first build to list: the last that is known, or else its own */
    gboolean is_new; /* it has not been asked about */
    gint64 retry;    /* when its builder is next asked; 0 if it never was */
    int tries;       /* that failed in a row */
    char *problem;   /* why the answer is overdue; NULL if it is not */
} OpenReport;

void episodes_open_report_free(OpenReport *open);

/* OpenReport *, newest first, for the reports of `master` that are red or from `since` on. If
 * `has_stream`, only for those whose own build is not stored. */
GPtrArray *episodes_open_reports(Store *store, const char *master, gint64 since,
                                 gboolean has_stream);

/* Records that a builder was asked about its reports up to `serial`. */
void episodes_set_asked(Store *store, const char *builder, gint64 serial, gint64 retry, int tries);

/* `problem` may be NULL. */
void episodes_set_problem(Store *store, const char *builder, const char *problem);
