/* Messages and progress, on standard error. */
#pragma once

#include <glib.h>

/* Takes over GLib's log and base/progress.h. */
void terminal_init(void);

void terminal_set_verbosity(gboolean quiet, gboolean verbose);

/* Control characters in `message` never reach the terminal. */
void terminal_say(const char *message);

/* `program` heads the usage line. */
G_GNUC_NORETURN void terminal_exit_with_help(GOptionContext *context, const char *program);
