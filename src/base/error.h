/* The program's one error domain. A message names the thing, the cause and the remedy.
 *
 * Trouble that does not stop the work goes through GLib's log, which cli/ prints:
 * g_warning always, g_message on a terminal or with -v, g_info with -v only. */
#pragma once

#include <glib.h>

#define BOTDIGEST_ERROR (error_quark())

typedef enum {
    ERROR_USAGE,     /* the command line is wrong */
    ERROR_DATA,      /* an input holds nothing readable, or is past a limit */
    ERROR_NO_INPUT,  /* an input does not exist */
    ERROR_REFUSED,   /* a server refused for good, and not over the login */
    ERROR_IO,        /* a local file or the store cannot be read or written */
    ERROR_TEMPORARY, /* a later try may work */
    ERROR_DENIED,    /* a login or a certificate was refused */
    ERROR_CONFIG,    /* the config or a template is wrong */
} ErrorCode;

GQuark error_quark(void);

/* Sets *error and returns FALSE, so that a failing function can end in one statement. */
gboolean error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Keeps the first of several errors in *first, and logs later ones as warnings. Takes `next`,
 * which may be NULL. */
void error_keep_first(GError **first, GError *next);

/* The sysexits code for `error`; 0 for NULL. */
int error_exit_code(const GError *error);

/* Moves `fault` into `error`. Returns TRUE if there was no fault. */
gboolean error_propagate(GError **error, GError *fault);
