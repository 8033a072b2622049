/* Writes the derived tables `sightings`, `suspects` and `incidents`. Whatever changes
 * gets a new revision, and its reports a DIRTY_REPORT mark. */
#pragma once

#include "model/incident.h"
#include "store/history.h"

/* Writes a row for each of the sighting's reports. Returns whether any differs from before, in
 * which case they must be refiled. */
gboolean incidents_put_sighting(Store *store, const Sighting *sighting, const char *incident,
                                gboolean notable);

/* Marks reports to be filed, which also gives all that shows them a new revision. */
void incidents_refile(Store *store, const GPtrArray *reports);

/* Deletes the sightings in `span` of the reports that no longer show the cause. */
void incidents_remove_lost_sightings(Store *store, const char *cause, Span span);

/* Writes a breakage or machine trouble whose sightings are stored. `touched` says that something
 * about one of its reports has changed. */
void incidents_put(Store *store, Incident *incident, gboolean touched);

/* The time of the cause's first hit as a flake in `span`, or 0. */
gint64 incidents_first_hit(Store *store, const char *cause, Span span);

/* Gives the id to all hits in the series that have this `flake_end`. */
void incidents_name_flake(Store *store, const char *cause, const char *id, Span series,
                          gint64 flake_end);

/* Writes the flake that has those hits. `next` closes it, if it is within EVIDENCE_REACH. */
void incidents_put_flake(Store *store, const char *cause, const char *id, Span series,
                         gint64 flake_end, const FlakeEnd *next);

/* Deletes the cause's incidents in `span` that have no sighting left. */
void incidents_remove_empty(Store *store, const char *cause, Span span);

/* The present id of the incident that has or had this id, or NULL. */
char *incidents_find(Store *store, const char *id);

/* The answer that was stored for a question about a report, or NULL. It lasts until the report or a
 * commit up to `until` changes. */
char *incidents_score(Store *store, gint64 serial, const char *question);
void incidents_put_score(Store *store, gint64 serial, const char *question, gint64 until,
                         const char *answer);
