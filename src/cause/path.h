/* Makes the paths in a log the same for all builders. A `char *` result is newly allocated. */
#pragma once

#include "model/llvm_tree.h"

/* Returns the path relative to llvm-project, or only the file's name if it is outside. */
char *path_portable(const char *path);

/* Returns `path` with forward slashes if it is absolute and outside llvm-project, or else NULL. */
char *path_outside(const char *path);

/* Returns a pointer to `path` after its last slash or backslash. */
const char *path_name(const char *path);

/* Applies path_portable to each path in `text` that is long or inside llvm-project. */
char *path_shorten_all(const char *text);

/* Whether the portable `path` is LLVM's utility code, outside llvm-project, or NULL. */
gboolean path_is_utility(const char *path);

gboolean path_is_header(const char *path);
