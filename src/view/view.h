/* A digest as its reader sees it: the data model, with the sections and sentences that templates
 * lay out. docs/templates.md lists the variables. */
#pragma once

#include "config/config.h"
#include "view/json.h"

/* How a subscriber reaches the subscription. Any link may be NULL. */
typedef struct {
    char *why; /* a sentence */
    char *manage_url;
    char *unsubscribe_url;
    char *unsubscribe_mail; /* a mailto: URL */
    char *how_to_stop;      /* a sentence, where no web page does it */
} Footer;

typedef struct {
    const Digest *digest;
    const Config *config;
    GTimeZone *zone;
    DigestOrder by;
    const GPtrArray *set_aside; /* const SetAside * */

    /* For editions; all may be NULL or 0. */
    const Digest *still_red;   /* mailed before */
    const GPtrArray *resolved; /* const Pull *: mailed as unresolved before */
    const GPtrArray *warnings; /* char *: what this edition lacks */
    int too_late;              /* reports that are counted but not listed */
    GHashTable *own_builders;  /* a set of names; the table then comes first, with only these */
    const Footer *footer;
} View;

/* How much to show. The most urgent comes first. */
typedef struct {
    int entries; /* failures, recurring failures and workers */
    int full;    /* of those that need attention, the ones with excerpt and builders */
    int rows;    /* of the table of builders */
    int names;   /* of PRs, in any one list */
} Detail;

#define DETAIL_ALL ((Detail){G_MAXINT, G_MAXINT, G_MAXINT, G_MAXINT})
