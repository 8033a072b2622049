/* What a log shows went wrong. */
#pragma once

#include "base/pattern.h"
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

/* Says where two equal signatures mean the same fault. */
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
    char *file;         /* relative to the repository, with forward slashes; or only a name */
    char *outside_path; /* the absolute path of `file`, if that is in no known checkout */
    int line;           /* 0 when unknown */
    char *source;       /* the file that was being compiled, like `file`; only for a build error */
    char *test_file;    /* the test's own source, like `file`, or just the end of that path */
    GPtrArray *excerpt; /* char *: the few lines that prove it, the most telling first */
    char *reproduce;    /* a shell command, to be run in the build folder */
    char *step;         /* the build step whose log showed it */
    char *branch;       /* set by cause_set_branch; NULL for the project's own */
    gboolean generic;   /* unrelated faults say the same, so a repeat proves no flake */

    /* Not stored: these two only make the id. */
    char *signature; /* the cause without what varies between builders */
    CauseScope scope;

    char *id; /* set by cause_assign_ids */
} Cause;

/* The summaries of trouble in the build folder, which is of kind `infra`, start like this. */
#define CAUSE_STALE_HEADER "stale precompiled header in the build folder: "
#define CAUSE_NOT_GENERATED "generated file missing from the build folder: "

/* An operator's own rule, tried before the built-in ones. */
typedef struct {
    char *name;
    Pattern *pattern; /* for one log line; may name the groups summary, test, file and line */
    CauseKind kind;
    gboolean warned; /* that its pattern backtracks too much */
} CauseRule;

Cause *cause_new(CauseKind kind);
void cause_free(Cause *cause);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cause, cause_free)

/* Sets the id of each of `causes` (Cause *): a hash of its signature, and of as much of the build
 * as its scope asks for. */
void cause_assign_ids(GPtrArray *causes, const char *builder, gint64 build_number);

/* Marks `causes` (Cause *), which have their ids, as those of another branch than the project's:
 * they get other ids, and their summaries name it. Does nothing if `branch` is NULL. */
void cause_set_branch(const GPtrArray *causes, const char *branch);

/* Whether the build stopped before any test ran: compile, link, configure or docs. */
gboolean cause_is_build_error(const Cause *cause);

/* The generated file that was missing, as it was included; NULL for any other cause. Borrowed. */
const char *cause_generated_file(const Cause *cause);

/* Whether it is a crash, a failed assertion or a sanitizer's report in a named test. */
gboolean cause_is_crash_of_test(const Cause *cause);

/* Whether two different causes are such crashes of one test, in one function. */
gboolean cause_crashes_alike(const Cause *a, const Cause *b);

/* Whether it is generic and names no test, so that two reports of it need not share a fault. */
gboolean cause_is_vague(const Cause *cause);

/* Whether repeats of it can prove a flake. */
gboolean cause_can_be_flake(const Cause *cause);

/* Whether the main one of `causes` (Cause *) says why the build failed. */
gboolean cause_list_shows_why(const GPtrArray *causes);

/* The one of `files` (char *, paths in the repository) that is the cause's file, or else its test's
 * file; or NULL. Borrowed. */
const char *cause_file_among(const Cause *cause, const GPtrArray *files);
