/* C++ names as linkers and stack traces print them. */
#pragma once

#include <glib.h>

/* The qualified name alone, on which all tools agree: no result type, parameters, template
 * arguments or ABI tags. Plain Itanium manglings are undone. May be empty. */
char *symbol_name(const char *text);

/* symbol_name, followed by the classes that tell a template's instances, or an operator's
 * overloads, apart. */
char *symbol_identity(const char *text);
