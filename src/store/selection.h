/* Some reports, read from the store with their failures and incidents. Every output starts from
 * one. It holds what is known now, so choosing reports never changes an incident. */
#pragma once

#include "model/build.h"
#include "model/failure.h"
#include "model/parsed_mail.h"
#include "model/window.h"
#include "store/builds.h"

/* Reports, counted by the verdict of their failure. */
typedef struct {
    int reports;
    int verdicts[VERDICT_COUNT];
} Counts;

typedef struct {
    Window window;
    gint64 as_of;           /* the moment at which states are taken */
    GPtrArray *failures;    /* Failure * of the reports that were added, by time */
    GHashTable *background; /* the set of those reports that were not asked for themselves */
    GPtrArray *set_aside;   /* SetAside *; the caller fills this and the next three */
    GPtrArray *builders;    /* BuilderState *: Buildbot's, if it is asked; by name */
    gint64 polled;          /* when it was last read to the end; 0 if never */
    gint64 now;             /* by the command's clock */
    gboolean is_brief;      /* set it to read breakages like noise, without their lists */

    Store *store;
    GHashTable *reports, *pulls, *commits, *incidents, *sightings, *build_counts;
} Selection;

Selection *selection_new(Store *store, const Window *window, gint64 as_of);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* Adds to `failures`; call it inside a transaction. It takes both arrays of serials, and
 * `background` may be NULL. Reports that have yet to be judged, or lie after the window, are left
 * out. */
void selection_read(Selection *selection, GArray *serials, GArray *background);

/* These two read what the selection lacks. */
const Pull *selection_pull(Selection *selection, const char *name);
const Incident *selection_incident(Selection *selection, const char *id); /* NULL if unknown */

/* One of its `builders`, or NULL. */
const BuilderState *selection_builder(const Selection *selection, const char *name);

/* builds_count, which it remembers, since many editions share a window. */
BuildCounts selection_count_builds(const Selection *selection, const BuilderState *builder,
                                   const Window *window);

/* The PR that one of its reports is filed under. */
const Pull *selection_pull_of(const Selection *selection, const Report *report);

/* The verdict on one cause of any report that it has read. */
Verdict selection_verdict(const Selection *selection, const Report *report, const Cause *cause);

/* The incident of a cause that a failure shows or that is a flake, in a report that was added. For
 * other causes it may be NULL. */
const Incident *selection_incident_of(const Selection *selection, const Report *report,
                                      const Cause *cause);
