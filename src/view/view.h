/* A digest as its reader sees it: the data model, with the sections and sentences that templates
 * lay out. docs/templates.md lists the variables. */
#pragma once

#include "config/config.h"
#include "view/outline.h"

typedef struct {
    const Digest *digest;
    const Outline *outline;
    const Config *config;
    GTimeZone *zone;
    DigestOrder by;
    gboolean brief;

    const GPtrArray *set_aside; /* const SetAside *; the JSON and the model need it */

    /* All that follows may be NULL or 0. */
    gboolean filtered; /* by `filter`, or by a subscriber's rules */
    const Filter *filter;
    gboolean only_open;
    const GPtrArray *caveats; /* from caveats_load */

    /* For editions. */
    int too_late;             /* reports that are counted but not listed */
    GHashTable *own_builders; /* a set of names; the table then has only these */
    const GPtrArray *reverts; /* const Revert *: of the reader's PRs */
    const GPtrArray *rules;   /* const Rule *: the subscriber's */
    gboolean is_personal;     /* it is a subscriber's */
} View;

/* How much there is room for. The most urgent comes first. */
typedef struct {
    int entries; /* breakages, flakes and machine faults */
    int full;    /* of those that need attention, the ones with excerpt and builders */
    int rows;    /* of the table of builders */
    int names;   /* of PRs, in any one list */
} Room;

#define ROOM_FOR_ALL ((Room){G_MAXINT, G_MAXINT, G_MAXINT, G_MAXINT})
