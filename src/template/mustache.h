/* A Mustache engine: all of the specification's required modules, over a cJSON model.
 *
 * False, null, 0, "" and [] are false. A section that is named after a layout in template/wrap.h
 * lays out its text, unless the model has that name. */
#pragma once

#include "base/cleanup.h"

typedef enum { ESCAPE_NONE, ESCAPE_HTML, ESCAPE_MARKDOWN } Escape;

typedef struct Mustache Mustache;

/* Returns a template's text, and sets *place to what errors should call it. NULL without an error
 * renders as nothing. */
typedef char *(*MustacheLoader)(const char *name, char **place, gpointer data, GError **error);

/* Each template is loaded and parsed once. `data` is borrowed. */
Mustache *mustache_new(MustacheLoader loader, gpointer data);
/* The same, but the engine owns `data`. */
Mustache *mustache_new_full(MustacheLoader loader, gpointer data, GDestroyNotify free_data);
gpointer mustache_loader_data(const Mustache *engine);
void mustache_free(Mustache *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mustache, mustache_free)

/* Fails with ERROR_CONFIG, naming file and line. */
char *mustache_render(Mustache *engine, const char *name, const cJSON *model, Escape escape,
                      GError **error);

/* Parses a template and its partials, without rendering. */
gboolean mustache_check(Mustache *engine, const char *name, GError **error);
