/* The reports on one PR that share a signature. */
#pragma once

#include "model/pull.h"
#include "model/report.h"

/* How often a cause was in llvm-ci's reports within 30 days of a failure, that failure included. */
typedef struct {
    int prs;
    int authors; /* those that are known */
    gint64 since;
} History;

/* Where a failure belongs in a digest, most urgent first. */
typedef enum {
    URGENCY_ATTENTION,
    URGENCY_UNCLEAR,
    URGENCY_HANDLED, /* reverted, relanded, fixed, or green again on every builder */
    URGENCY_RECURRING,
    URGENCY_MACHINE,
} Urgency;

typedef struct {
    const Pull *pull;
    GPtrArray *reports; /* const Report *, by time; never empty */
    Verdict verdict;
    char *reason; /* a GRefString, since every edition shares it */
    History history;
    gboolean own; /* in an edition: the reader follows its author */
} Failure;

Failure *failure_new(const Pull *pull);

/* The same judgement, without any reports yet. */
Failure *failure_new_like(const Failure *other);
void failure_free(Failure *failure);

const Report *failure_first_report(const Failure *failure);
const Cause *failure_cause(const Failure *failure);
Urgency failure_urgency(const Failure *failure);

/* The builders' names, each once, in order of their first report. The strings are borrowed. */
GPtrArray *failure_builders(const Failure *failure);

/* What else its reports show, as const Cause *, each id once. */
GPtrArray *failure_other_causes(const Failure *failure);

/* What Buildbot said of some reports' builders. Each counts once, by its latest report. */
typedef struct {
    int builders;
    int red;
    int green;
    gint64 green_since; /* the latest recovery */
    gint64 red_seen;    /* when a red one was last looked at */
} Health;

/* `reports` holds const Report *, by time. */
Health failure_health(const GPtrArray *reports);

/* Whether the report came after its PR had first been reverted. */
gboolean failure_after_revert(const Pull *pull, const Report *report);
