/* Finds the PRs, commits and builds that a title or message refers to. */
#pragma once

#include <glib.h>

typedef struct {
    /* A PR as "#123", the digits of a SHA, or a commit_build_key. A PR of another repository is
     * "#0", which matches nothing. */
    char *target;
    gboolean is_build;
    /* Its sentence, with "@" for this reference and "#" for any other. Each item of a list stands
     * where the list begins: "Reverts commit 0123abc and #12" gives "Reverts @" for the second. */
    char *sentence;
} Reference;

/* Returns Reference *, in order. `text` may be NULL. `repository` is "owner/name". */
GPtrArray *reference_list(const char *text, const char *repository);
