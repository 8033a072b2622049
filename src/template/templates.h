/* The built-in templates, and an operator's replacements for them. */
#pragma once

#include "template/mustache.h"

/* Files in `folder` (borrowed; may be NULL) replace the built-in ones of the same name. A partial
 * that does not exist is an error. The first use checks the whole folder, as template/overrides.h
 * describes, and a mistake found there fails the templates of its own family. */
Mustache *templates_open(const char *folder);

/* Escapes by the name's ending: .html, .xml and .svg as HTML, .md as Markdown, else not at all. */
char *templates_render(Mustache *templates, const char *name, const cJSON *model, GError **error);

/* Parses all templates, to report their errors before they are used. */
gboolean templates_check(Mustache *templates, GError **error);

/* A hash of the templates whose names begin with `prefix`, and of all that they include. `folder`
 * is as for templates_open. */
char *templates_hash(const char *folder, const char *prefix);
