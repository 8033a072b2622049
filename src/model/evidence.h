/* Some reports, and all that the store knows that bears on them up to the end of a window. */
#pragma once

#include "base/moment.h"
#include "model/parsed_mail.h"
#include "model/window.h"

/* How far before and after a failure its like are looked for. */
#define EVIDENCE_REACH (30 * DAY)

/* A cause in any report, on any PR. Strings are the evidence's. */
typedef struct {
    int pr;
    gint64 time;
    const char *builder;
    gboolean from_list;
} Sighting;

typedef struct {
    Window window;
    GPtrArray *reports;    /* Report *, as report_compare orders them */
    GHashTable *pulls;     /* number to Pull *, for each report and sighting */
    GHashTable *commits;   /* SHA to Commit * */
    GHashTable *sightings; /* a cause's id to a GArray of Sighting, by time */
    GPtrArray *set_aside;  /* SetAside * */
    GStringChunk *strings;
} Evidence;

Evidence *evidence_new(const Window *window);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

Pull *evidence_pull(const Evidence *evidence, int number);
