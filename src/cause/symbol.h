/* Makes the C++ names that linkers and stack traces print the same for all tools. */
#pragma once

#include <glib.h>

/* Returns the qualified name without result type, parameters, template arguments or ABI tags. It
 * demangles simple Itanium names. The result may be empty. */
char *symbol_name(const char *text);

/* Returns symbol_name, followed by the classes in its template arguments or operator parameters. */
char *symbol_identity(const char *text);
