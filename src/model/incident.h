/* Incidents, and the sightings that they are made of. judge/ makes them, and store/selection.h
 * reads them back for the outputs. docs/verdicts.md gives the rules. */
#pragma once

#include "base/moment.h"
#include "model/branch_commit.h"
#include "model/finding.h"
#include "model/pull.h"
#include "model/relation.h"
#include "model/report.h"
#include "model/verdict.h"

/* How far from a report other reports of its cause count as evidence. */
#define EVIDENCE_REACH (30 * DAY)

/* An open incident with no news for this long is stale. */
#define INCIDENT_STALE_AFTER WEEK

#define SIGHTING_SUSPECTS 3

/* A build that is reported this long after the end of a flake is taken to contain that commit. */
#define FLAKE_END_LAG WEEK

/* A commit that ends a flake. */
typedef struct {
    char *sha;
    gint64 time;
    gint64 position; /* as in Commit */
    IncidentState state;
} FlakeEnd;

/* A change that may have caused a failure in a batch. */
typedef struct {
    const Pull *pull;
    Relation *relation;
} Suspect;

/* How much the evidence says for a culprit. What is certain outweighs a history of flaking. */
typedef enum { SUPPORT_NONE, SUPPORT_LIKELY, SUPPORT_CERTAIN } Support;

/* What judge/weigh.h makes of a suspect. */
typedef struct {
    Support support;
    int strength;        /* orders suspects; 0 with no evidence, and less if it is all vetoed */
    gboolean is_cleared; /* it cannot be the culprit */
} Weight;

/* One cause on one PR, whether or not it is the main cause of its reports. A batch joins the
 * sighting of a PR that it contains, or else that of other batches. Any other build with no PR is a
 * sighting of its own. */
typedef struct {
    const Pull *pull;   /* of batches: that of the commit that is singled out, if any is */
    const Cause *cause; /* as its first report shows it */
    GPtrArray *reports; /* const Report *, by time; of noise, a selection has only the first */
    gint64 first;
    gboolean has_only_batches;
    GPtrArray *suspects; /* Suspect *; only if it has only batches, and none is singled out */
    const struct Incident *incident;
    Verdict verdict;
    GPtrArray *findings; /* Finding *: the reasons for the verdict */

    /* The rest is known only while it is judged. */
    int builders;
    int workers;
    int repeats;           /* the most further builds of one builder that failed alike */
    gint64 last_position;  /* of the newest commit that it failed at; 0 if not known */
    GPtrArray *candidates; /* const BranchCommit *, oldest first, if it has only batches */
    const BranchCommit *singled_out;
    gboolean singled_by_rank;
    const Note *naming;         /* the note that gave it its `pull`; may be NULL */
    const Pull *unnamed;        /* then the `pull` that it had before */
    Support support;            /* apart from the incident that it joins */
    const char *changed_file;   /* the failing file or test, if the PR changes it */
    const char *other_checkout; /* the step whose other repository changed too; may be NULL */
    const Pull *first_try;      /* what the PR relands, if that failed alike at any time */
    int other_prs;              /* within EVIDENCE_REACH, like the next two */
    gboolean seen_before;       /* one of those PRs showed it first */
    int usual_builders;         /* how many builders it hits at once if it is a flake */
    gboolean may_be_chance;     /* as sighting_may_be_chance says */
    const Relation *relation;   /* NULL until it is needed */
    gint64 recognised;          /* of a flake's hit: when there was enough evidence for the flake */
    gboolean is_proof;          /* of a flake's hit: it leads an occasion that counts */
    gint64 flake_end;           /* the time of the last FlakeEnd that it was built with, or 0 */
} Sighting;

/* What Buildbot said of some reports' builders. Each builder counts once, by its latest report. */
typedef struct {
    int builders;
    int red;
    int green;
    gint64 green_since; /* the latest recovery */
    gint64 red_seen;    /* when a red one was last looked at */
} Health;

/* What an incident's reports add up to. Those of a flake count only for EVIDENCE_REACH before its
 * last hit. */
typedef struct {
    int reports;
    int batches;
    int authors;
    gint64 since;        /* the time of the first report that counts */
    GPtrArray *builders; /* char *, in the order of their first reports, like the next two */
    GPtrArray *workers;
    GPtrArray *prs; /* the pull_name of each PR */
} Extent;

/* One of the commits that together end a breakage. */
typedef struct {
    const Commit *commit;
    gboolean is_guess;
} FixPart;

/* One fault over one stretch of time: a breakage, a flake or machine trouble. */
typedef struct Incident {
    char *id;
    Verdict verdict; /* never VERDICT_INHERITED */
    IncidentState state;
    const Sighting *lead;    /* the sighting that the reason is about; a flake's last hit */
    const Pull *culprit;     /* NULL for noise, and if no PR or commit stands out */
    const Commit *closed_by; /* NULL unless a commit gave the state */
    GPtrArray *parts;        /* FixPart *: that commit, and the other parts of its fix */
    gint64 first;
    gint64 last;

    /* For noise, a selection leaves these two empty. */
    GPtrArray *sightings; /* Sighting *, by time */
    GPtrArray *reports;   /* const Report *, by time */

    /* These are added when it is stored. */
    Extent extent;
    Health health;
    gint64 began;      /* of a breakage: the merge of its culprit or last candidate, or `first` */
    gint64 recognised; /* of a flake: when there was first enough evidence for it */

    /* A selection adds these. */
    GPtrArray *notes;  /* Note *, by time */
    const Note *claim; /* the last one, unless that has lapsed or the incident is over */

    Weight weight; /* of its lead; known only while a breakage is judged */
} Incident;

/* Returns a sighting without any reports yet. */
Sighting *incident_sighting_new(const Pull *pull, const Cause *cause);
void incident_sighting_free(Sighting *sighting);

/* By their first reports. */
int incident_compare_sightings(gconstpointer a, gconstpointer b);

/* Whether it has only batches, and none of their commits is singled out. */
gboolean incident_is_undecided(const Sighting *sighting);

/* Whether a note rules its PR out. It must have its findings. */
gboolean incident_is_disowned(const Sighting *sighting);

/* Its builders, if it may be a flake's hit; 0 if its PR changes the failing file or was resolved.
 */
int incident_width_as_flake(const Sighting *sighting);

Incident *incident_new(void);
void incident_free(Incident *incident);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Incident, incident_free)

/* Sightings must be added in the order of time. The first becomes the lead. */
void incident_add(Incident *incident, Sighting *sighting);

void incident_add_part(Incident *incident, const Commit *commit, gboolean is_guess);

gboolean incident_is_breakage(const Incident *incident);

/* Whether it is known to have ended. A stale one is not. */
gboolean incident_is_over(const Incident *incident);

/* The changes (const Pull *) that a breakage is held against, once each. */
GPtrArray *incident_suspects(const Incident *incident);

/* FALSE if evidence or a later note has overruled one of its notes. */
gboolean incident_follows_note(const Incident *incident, const Note *note);

/* The state at a moment, of an incident with this stored state, red builders and last report. */
IncidentState incident_state_at(IncidentState stored, int red, gint64 last, gint64 moment);

/* `anchor` tells the incident from others of its cause, and stays as later reports join it. */
char *incident_id(const char *cause, const char *anchor);

/* Counts one more builder, by the recovery of its latest report. */
void incident_count_builder(Health *health, const Recovery *recovery);

/* `reports` holds const Report *, by time. `cause` is as for report_recovery. */
Health incident_health(const GPtrArray *reports, const char *cause);
