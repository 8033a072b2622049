/* The subject of PR mail: "[List-commits] [clang] [llvm] TITLE (PR #N)". A gateway may put
 * tags such as "[EXTERNAL]" before it. */
#pragma once

#include <glib.h>

typedef struct {
    char *list;      /* the list's prefix in lower case, "mlir-commits"; NULL if none */
    GPtrArray *tags; /* char *: the projects, then the title's own tags */
    char *title;     /* NULL if empty */
    int pr;          /* 0 if none */
    gboolean is_reply;
} Subject;

/* `text` may be NULL. */
Subject subject_parse(const char *text);
void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

/* Whether it is the subject of a reply or a forward. `text` may be NULL. */
gboolean subject_is_reply(const char *text);
