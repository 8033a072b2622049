/* Which questions to put to Buildbot now, and in what order. */
#pragma once

#include "base/moment.h"
#include "job/job.h"
#include "store/questions.h"

/* Editions keep a breakage for a week, and may be made a day after their cut-off. */
#define AGENDA_RECENT (WEEK + DAY)
#define AGENDA_INTERVAL HOUR

/* What one exchange with Buildbot can answer: a log, or all the recoveries of a builder. */
typedef struct {
    GPtrArray *questions; /* Question *, borrowed; never empty */
    int urgency;
} Errand;

/* Question *: those on the configured Buildbot's recent reports that are not closed. */
GPtrArray *agenda_open_questions(const Job *job);

/* Errand *, the most urgent first, for those of `questions` that are due. */
GPtrArray *agenda_errands(const GPtrArray *questions, gint64 now);

gboolean agenda_is_due(const Question *question, gint64 now);

/* Whether a wait of `length` from `since` still lasts. Setting the clock back ends it. */
gboolean agenda_is_waiting(gint64 since, gint64 length, gint64 now);
