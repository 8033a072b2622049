/* Keeps the report of a failed build in step with its logs. A watched build is a report if some
 * cause is first present in it. All of these need the caller's transaction. */
#pragma once

#include "buildbot/poll.h"
#include "model/build.h"

typedef struct {
    const Poller *poller;
    const BuilderState *builder;
    const GPtrArray *builds; /* Build *: its timeline, up to date before `index` */
    guint index;
} WatchedBuild;

/* Sets the build's `report`. A new one is made only with `may_report`. One that turns out to repeat
 * an earlier one is merged into that, unless a mail told of it. */
void watched_report_update(const WatchedBuild *watched, gboolean may_report);

/* If a batch's episodes leave it one candidate, makes it a report on that commit's PR. */
void watched_report_name_pull(const Context *context, gint64 serial);

/* Finds the causes of a stored report in its kept log again. Does nothing and returns FALSE if it
 * has none, or if a mail may show more. */
gboolean watched_report_diagnose(const Context *context, gint64 serial);
