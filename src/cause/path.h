/* Paths as builders print them, made the same for all builders. Results are newly allocated. */
#pragma once

#include <glib.h>

/* `path` relative to llvm-project, with forward slashes; NULL if it lies elsewhere. */
char *path_in_repository(const char *path);

/* path_in_repository, or else the file's bare name. */
char *path_portable(const char *path);

/* What follows the last slash or backslash. Borrowed. */
const char *path_name(const char *path);

/* `text` with each long path in it made portable. */
char *path_shorten_all(const char *text);

/* Whether the portable `path` is code that everything calls, so that a failure there points to
 * the caller: a container, a cast, the C++ library. */
gboolean path_is_utility(const char *path);

gboolean path_is_header(const char *path);
