/* The project whose mail is read. */
#pragma once

#include <glib.h>

#define LLVM_REPOSITORY "llvm/llvm-project"
#define LLVM_REPORTER "llvm-ci"
#define LLVM_BRANCH "main"

typedef struct {
    char *repository; /* "owner/name" */
    char *reporter;   /* the login that comments on a PR when a build fails */
    char *branch;
} Project;

#define PROJECT_LLVM ((Project){LLVM_REPOSITORY, LLVM_REPORTER, LLVM_BRANCH})

/* Whether `repository` is known, and is not `own`. GitHub ignores letter case. */
gboolean project_is_other_repository(const char *own, const char *repository);

/* Returns the "owner/name" in the URL of a PR or a commit, or NULL. `url` may be NULL. */
char *project_repository_of_url(const char *url);
