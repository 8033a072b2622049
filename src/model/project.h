/* The project whose mail is read. */
#pragma once

#include <glib.h>

#define LLVM_REPOSITORY "llvm/llvm-project"
#define LLVM_REPORTER "llvm-ci"
#define LLVM_BRANCH "main"

typedef struct {
    char *repository; /* "owner/name"; outside GitHub, the end of the URL's path */
    char *reporter;   /* the login that comments on a PR when a build fails */
    char *branch;
    char *location; /* as project_repository_name gives it; NULL for a repository on GitHub */
} Project;

#define PROJECT_LLVM ((Project){LLVM_REPOSITORY, LLVM_REPORTER, LLVM_BRANCH, NULL})

/* Returns one spelling of a repository's URL, whatever its scheme, login and port:
 * "owner/name" on GitHub, "HOST/PATH" elsewhere, and "/PATH" on this machine. */
char *project_repository_name(const char *url);

/* Whether a repository's URL, in any form that git takes, is the project's. NULL and "" are. */
gboolean project_is_own_url(const Project *project, const char *url);

/* Whether a branch is the project's. NULL and "" stand for the default branch, and so are. */
gboolean project_is_own_branch(const Project *project, const char *branch);

/* Whether `text` is "owner/name" or the URL of a repository. */
gboolean project_is_repository(const char *text);

/* Sets `repository` and `location` from such a text, which may be one of them. */
void project_set_repository(Project *project, const char *text);

/* The page of a PR, or with 0 that of a commit. NULL outside GitHub, where its form is unknown. */
char *project_page(const Project *project, int pr, const char *sha);

/* The same for an issue. */
char *project_issue_page(const Project *project, int number);

/* Whether `repository` is known, and is not `own`. GitHub ignores letter case. */
gboolean project_is_other_repository(const char *own, const char *repository);

/* Returns the "owner/name" in the URL of a PR or a commit, or NULL. `url` may be NULL. */
char *project_repository_of_url(const char *url);
