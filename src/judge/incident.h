/* One fault over one stretch of time: a breakage, a flake or machine trouble. docs/verdicts.md
 * gives the rules. */
#pragma once

#include "judge/sighting.h"

/* An open incident with no news for this long is stale. */
#define INCIDENT_STALE_AFTER WEEK

/* The evidence for a verdict. For a breakage, the strongest comes first. */
typedef enum {
    REASON_CHANGES_FILE,
    REASON_RELAND,
    REASON_WIDER_THAN_FLAKE,
    REASON_LINKED,
    REASON_CURED,
    REASON_NEXT_BUILD,
    REASON_BUILDERS_AGREE,
    REASON_NEW_BUILD_ERROR,
    REASON_RELATED,
    REASON_NONE,
    REASON_CANNOT_CAUSE,
    REASON_FLAKE,
    REASON_MACHINE,
} Reason;

/* What Buildbot said of some reports' builders. Each builder counts once, by its latest report. */
typedef struct {
    int builders;
    int red;
    int green;
    gint64 green_since; /* the latest recovery */
    gint64 red_seen;    /* when a red one was last looked at */
} Health;

typedef struct Incident {
    char *id;
    Verdict verdict; /* never VERDICT_INHERITED */
    Reason reason;
    const Sighting *lead; /* the sighting that the reason is about */
    const Pull *culprit;  /* NULL for noise, and if no PR or commit stands out */
    int agreeing;         /* of a breakage: the builders that point at the lead */

    /* Those of a flake reach back only EVIDENCE_REACH from its last report. */
    GPtrArray *sightings; /* Sighting *, by time */
    GPtrArray *reports;   /* const Report *, by time */
    int authors;          /* of a flake: how many different ones are known */
    gint64 recognised;    /* of a flake: when there was first enough evidence for it */

    gint64 first;
    gint64 last;
    IncidentState state;
    const Commit *closed_by; /* NULL unless a commit gave the state */
    Health health;
} Incident;

Incident *incident_new(void);
void incident_free(Incident *incident);

void incident_add(Incident *incident, Sighting *sighting);

/* Sets the id and the state, and gives each sighting its incident and verdict. `anchor` tells the
 * incident from others of its cause, and must not change as later reports join it. */
void incident_finish(Incident *incident, const char *anchor, gint64 as_of);

gboolean incident_is_breakage(const Incident *incident);

/* `reports` holds const Report *, by time. */
Health incident_health(const GPtrArray *reports);

/* The PRs that it was reported on, as const Pull *, by time. */
GPtrArray *incident_pulls(const Incident *incident);
