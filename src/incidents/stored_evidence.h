/* Answers the judge's questions about one cause from the store, and records what was read. */
#pragma once

#include "incidents/records.h"
#include "incidents/scorer.h"
#include "judge/evidence.h"

/* All three arguments must outlive the result. */
Evidence *evidence_new(Records *records, SuspectScorer *scorer, const char *cause);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* Records what the judge reads of a report without asking. */
void evidence_note_report(Evidence *evidence, const Report *report);
