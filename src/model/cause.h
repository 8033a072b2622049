/* What a log shows went wrong. */
#pragma once

#include <glib.h>

typedef enum {
    KIND_COMPILE,
    KIND_LINK,
    KIND_CONFIGURE,
    KIND_DOCS,
    KIND_TEST,
    KIND_CRASH,
    KIND_SANITIZER,
    KIND_TIMEOUT,
    KIND_INFRA,
    KIND_UNKNOWN,
} CauseKind;

/* Indexed by CauseKind; NULL-terminated. */
extern const char *const cause_kind_names[];

/* Where two equal signatures mean one fault. */
typedef enum {
    SCOPE_ANYWHERE,
    SCOPE_BUILDER, /* on one builder only, as for a step that timed out */
    SCOPE_BUILD,   /* never, as for a log that shows nothing */
} CauseScope;

/* Strings are clean UTF-8, and NULL when unknown. */
typedef struct {
    CauseKind kind;
    char *summary;      /* one line of at most LIMIT_SUMMARY_CHARS; never NULL */
    char *test;         /* as lit prints it, or Suite.Case */
    char *file;         /* relative to the repository, with forward slashes */
    int line;           /* 0 when unknown */
    char *test_file;    /* the test's own source, like `file`, or just the end of that path */
    GPtrArray *excerpt; /* char *: the few lines that prove it, the most telling first */
    char *reproduce;    /* a shell command, to be run in the build folder */
    char *step;         /* the build step whose log showed it */
    gboolean generic;   /* unrelated faults say the same, so a repeat proves no flake */

    /* Not stored: these two only make the id. */
    char *signature; /* the cause without what varies between builders */
    CauseScope scope;

    char *id; /* set by cause_assign_id */
} Cause;

/* An operator's own rule, tried before the built-in ones. */
typedef struct {
    char *name;
    GRegex *pattern; /* for one log line; may name the groups summary, test, file and line */
    CauseKind kind;
} CauseRule;

Cause *cause_new(CauseKind kind);
void cause_free(Cause *cause);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cause, cause_free)

/* Hashes the signature, and as much of the build as the scope asks for, into `id`. */
void cause_assign_id(Cause *cause, const char *builder, gint64 build_number);

/* Whether the build stopped before any test ran: compile, link, configure or docs. */
gboolean cause_is_build_error(const Cause *cause);
