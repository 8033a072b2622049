/* The reasons for a verdict, as data. judge/findings.c finds them, and view/reason.c has a sentence
 * for each. */
#pragma once

#include <glib.h>

typedef enum {
    /* Why a change is likely the culprit. */
    FINDING_CHANGES_FILE, /* `text` is the file */
    FINDING_RELANDS,      /* `text` is the pull_name of the first try */
    FINDING_LINKED,
    FINDING_CURED,
    FINDING_RELATED, /* `text` is from relation_to_text */
    FINDING_NEXT_BUILD,
    FINDING_NEW_BUILD_ERROR,
    FINDING_BUILDERS_AGREE,   /* `count` of them */
    FINDING_WIDER_THAN_FLAKE, /* likewise */

    /* Why it is unclear. */
    FINDING_SEVERAL_CANDIDATES, /* `count` of them */
    FINDING_NO_CANDIDATE,
    FINDING_NO_KNOWN_PASS,
    FINDING_BEFORE_MERGE,
    FINDING_CANNOT_CAUSE,
    FINDING_TOO_LITTLE, /* it failed on `count` builders */

    /* What may follow one of those. */
    FINDING_REPEATED,
    FINDING_OTHER_PRS,         /* `count` of them */
    FINDING_ONE_OF_CANDIDATES, /* `count` of them */
    FINDING_ONLY_IN_ALL_BUILDS,
    FINDING_ONLY_POSSIBLE,
    FINDING_OUTLASTED,      /* builds with the culprit's revert or fix still fail */
    FINDING_PASSED_NEXT,    /* `count` builders did; `text` names one among several that failed */
    FINDING_OTHER_CHECKOUT, /* `text` is its step; `count` is 0 if no finding goes before it */
} FindingType;

typedef struct {
    FindingType type;
    int count;
    char *text; /* one line; may be empty */
} Finding;

/* Appends to a list of Finding *. `text` may be NULL. */
void finding_add(GPtrArray *findings, FindingType type, int count, const char *text);
void finding_free(Finding *finding);

gboolean finding_is_among(FindingType type, const GPtrArray *findings);

/* The stored form of a list, which holds the numbers of the types. */
char *finding_list_to_text(const GPtrArray *findings);
void finding_add_from_text(GPtrArray *findings, const char *text);
