/* What a digest has to say, as topics. The headline, the short and the full digest, and the site's
 * pages are all made from it. */
#pragma once

#include "view/digest.h"

/* In the order in which a digest shows them. */
typedef enum {
    SECTION_ATTENTION,
    SECTION_STILL_RED, /* from before the digest's window */
    SECTION_UNCLEAR,
    SECTION_STALE,
    SECTION_IN_HAND, /* someone has claimed it */
    SECTION_HANDLED,
    SECTION_RESOLVED,  /* from before the window, and closed since the reader last heard of it */
    SECTION_INHERITED, /* another PR's breakage, on a PR that the reader asks about */
    SECTION_RECURRING,
    SECTION_MACHINE,
    SECTION_EARLIER, /* from before the window, and open */
    SECTION_COUNT,
} Section;

/* One entry: the breakages of one culprit that have the same state, or else a single incident. */
typedef struct {
    Section section;
    const Pull *pull;     /* the culprit, or in SECTION_INHERITED the reader's PR; may be NULL */
    GPtrArray *incidents; /* const Incident *, the most urgent first */
    GPtrArray *failures;  /* const Failure *: the digest's part of them */
    gboolean own;
    gboolean was_alerted; /* the reader's last alert about it still holds */
} Topic;

/* Returns it with empty lists. */
Topic *outline_topic_new(Section section, const Pull *pull);
void outline_topic_free(Topic *topic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Topic, outline_topic_free)

typedef struct {
    GPtrArray *topics; /* Topic *, by section, and within one the widest first */
} Outline;

/* `earlier` holds breakages from before the window, and `watched` the numbers (int) of the PRs that
 * the reader last heard of as unresolved. Both may be NULL. */
Outline *outline_new(const Digest *digest, const Digest *earlier, const GArray *watched);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* Where it stands for its culprit's author, within a digest's window. */
Section outline_section_of(const Incident *incident);

const Incident *outline_lead(const Topic *topic);

/* The reports of all of a topic's incidents, or only the digest's part. Both give const Report *,
 * by time. */
GPtrArray *outline_reports(const Topic *topic);
GPtrArray *outline_chosen_reports(const Topic *topic);

/* The set of the PRs with a likely breakage that no commit has closed. */
GHashTable *outline_awaiting_pulls(const Outline *outline);
