/* The reasons for a verdict, as data. judge/ finds them, and view/reason.c has a sentence for each.
 */
#pragma once

#include <glib.h>

typedef enum {
    /* Evidence for a culprit: the rows of judge/weigh.c. */
    FINDING_NAMED,        /* `text` says by whom, as for FINDING_DISOWNED */
    FINDING_CHANGES_FILE, /* `text` is the file */
    FINDING_RELANDS,      /* `text` is the pull_name of the first try */
    FINDING_WIDE,         /* `count` builders; `text` is not empty if it has a usual width */
    FINDING_LINKED,
    FINDING_CURED,
    FINDING_BUILDERS_AGREE, /* `count` of them */
    FINDING_NEXT_BUILD,
    FINDING_NEW_BUILD_ERROR,
    FINDING_RELATED, /* `text` is from relation_to_text */

    /* Evidence against one: the rows of judge/veto.c. */
    FINDING_DISOWNED,
    FINDING_BEFORE_MERGE,
    FINDING_CANNOT_CAUSE,
    FINDING_AFTER_DISOWNED, /* `text` is the pull_name of the change that is ruled out */
    FINDING_RED_WITHOUT,    /* `text` is the builder, as for the next two */
    FINDING_SEEN_WITHOUT,
    FINDING_KNOWN_CRASH,
    FINDING_BLAMED_ELSEWHERE, /* `text` is the commit that does so, as a pull_name */
    FINDING_NO_EFFECT,        /* `text` is the pull_name of the related change */
    FINDING_ONLY_FORMATS,
    FINDING_PASSED_NEXT, /* `count` builders did; `text` names one among several that failed */
    FINDING_CAME_AND_WENT,
    FINDING_ONE_WORKER,        /* `text` is the worker */
    FINDING_ONE_OF_CANDIDATES, /* `count` of them */
    FINDING_OTHER_CHECKOUT,    /* `text` is its step */

    /* Why else it is unclear. */
    FINDING_SEVERAL_CANDIDATES, /* `count` of them */
    FINDING_NO_CANDIDATE,
    FINDING_NO_KNOWN_PASS,
    FINDING_TOO_LITTLE, /* it failed on `count` builders */

    /* What may follow any of those. */
    FINDING_REPEATED,
    FINDING_OTHER_PRS, /* `count` of them */
    FINDING_ONLY_IN_ALL_BUILDS,
    FINDING_ONLY_POSSIBLE,
    FINDING_OUTLASTED, /* builds with the culprit's revert or fix still fail */
} FindingType;

typedef struct {
    FindingType type;
    int count;
    char *text;         /* one line; may be empty */
    gboolean is_detail; /* it applies, but the verdict does not rest on it */
} Finding;

/* Appends to a list of Finding *. `text` may be NULL. */
Finding *finding_add(GPtrArray *findings, FindingType type, int count, const char *text);
void finding_free(Finding *finding);

gboolean finding_is_evidence(FindingType type);
gboolean finding_is_veto(FindingType type);

/* The vetoes which say that another change is at fault, and those which say that none may be. */
gboolean finding_points_elsewhere(FindingType type);
gboolean finding_points_to_chance(FindingType type);

gboolean finding_any(const GPtrArray *findings, gboolean (*is_wanted)(FindingType));

/* The one of this type, or NULL. */
const Finding *finding_find(const GPtrArray *findings, FindingType type);

/* The stored form of a list, which holds the numbers of the types. */
char *finding_list_to_text(const GPtrArray *findings);
void finding_add_from_text(GPtrArray *findings, const char *text);
