/* The watched builders that a reader asks about, and their failed builds that gave no report. */
#pragma once

#include "view/view.h"

typedef enum {
    SCOPE_ANY,      /* a filter lets some of its reports through */
    SCOPE_WHOLE,    /* a filter lets them all through */
    SCOPE_NAMED,    /* a filter names it */
    SCOPE_FOLLOWED, /* a filter names it, and no author */
} BuilderScope;

/* Those watched builders (const BuilderState *), by name. */
GPtrArray *builder_scope_list(const View *view, BuilderScope scope);

/* A watched builder's builds in a digest's window. For `show` and what is open, those since it
 * turned red. */
BuildCounts builder_scope_count(const View *view, const BuilderState *state);

/* The digest's entry for the builder, or NULL if it lists no report of it. */
const DigestBuilder *builder_scope_reports(const View *view, const char *name);

/* Failed builds that the digest does not list, by the reason. */
typedef struct {
    int nothing_new;
    int unplaced;
    int unread;
    int filtered; /* the reader's filters may leave their reports out */
    int all;
    int builders; /* those that have only such builds */
} Unlisted;

/* Of one watched builder, or with NULL of all in SCOPE_WHOLE. */
Unlisted builder_scope_unlisted(const View *view, const BuilderState *only);

/* "22 showed nothing new, 1 is unread"; NULL if there are none. */
char *builder_scope_describe(const Unlisted *unlisted);

/* The note that silence does not mean green, or NULL if all that the reader asks for is watched. */
char *builder_scope_silence(const View *view);
