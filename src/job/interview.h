/* Puts one errand's questions to Buildbot, and stores what comes of them. */
#pragma once

#include "buildbot/api.h"
#include "job/agenda.h"

typedef struct {
    const Job *job;
    Api *api;
    GHashTable *roster;
    int errands; /* that have been run */
} Interview;

/* Fails only for the store. Buildbot's trouble goes to *trouble; the questions that it left open
 * have then failed, unless they stay due because earlier errands had taken the budget. */
gboolean interview_run(Interview *interview, const Errand *errand, GError **trouble,
                       GError **error);
