/* Whether a cause is present in a build, absent or unknown. docs/buildbot.md gives the rule. */
#pragma once

#include "model/build.h"

typedef enum {
    PRESENCE_UNKNOWN,
    PRESENCE_PRESENT,
    PRESENCE_ABSENT,
    PRESENCE_UNCHECKED, /* the build passed, but its steps have yet to be read */
} Presence;

/* A cause, and where one build showed it. All is borrowed. */
typedef struct {
    Symptom symptom;
    const char *step;       /* NULL or empty if that is not known */
    gboolean is_among_more; /* its log has more causes than are listed */
} Sought;

Sought presence_of_symptom(const Step *step, const Symptom *symptom);

/* For a cause of the build's report. */
Sought presence_of_cause(const Build *build, const Cause *cause);

/* Whether the build's logs or its report show the cause with this id. */
gboolean presence_is_shown(const Build *build, const char *id);

/* Goes on from `index` through `builds` (Build *, in order) in `direction`, which is 1 or -1, and
 * passes over those in which the cause is unknown. Moves `index` to the next one, and returns what
 * that says; PRESENCE_UNKNOWN at the end. */
Presence presence_next(const GPtrArray *builds, guint *index, int direction, const Sought *sought);
