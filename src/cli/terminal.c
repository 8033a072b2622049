#include "cli/terminal.h"

#include "base/progress.h"
#include "base/text.h"
#include "cli/repeats.h"

#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#define REDRAW_INTERVAL (G_USEC_PER_SEC / 5)
#define TASK_CHARS 60
#define ERASE_LINE "\r\033[K"

static struct {
    GLogLevelFlags least_urgent;
    gboolean progress_shown;
    gint64 next_redraw; /* 0 between tasks */
} terminal = {G_LOG_LEVEL_WARNING, FALSE, 0};

/* Mail is stored on a second thread, which may warn. */
static GMutex terminal_lock;

static void erase_progress(void)
{
    if (terminal.progress_shown)
        fputs(ERASE_LINE, stderr);
    terminal.progress_shown = FALSE;
}

static void show_progress(const char *task, guint64 done, guint64 total)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&terminal_lock);
    gint64 now = g_get_monotonic_time();
    if (!task) {
        erase_progress();
        terminal.next_redraw = 0;
        return;
    }
    if (terminal.next_redraw && now < terminal.next_redraw)
        return;
    terminal.next_redraw = now + REDRAW_INTERVAL;
    g_autofree char *line = text_one_line(task);
    g_autofree char *name = text_truncate(line, TASK_CHARS);
    if (total)
        fprintf(stderr, ERASE_LINE "%s: %d%%", name, (int)(100 * MIN(done, total) / total));
    else
        fprintf(stderr, ERASE_LINE "%s: %" G_GUINT64_FORMAT, name, done);
    terminal.progress_shown = TRUE;
}

void terminal_say(const char *message)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&terminal_lock);
    erase_progress();
    g_autofree char *line = text_one_line(message);
    if (!repeats_hides(line))
        fprintf(stderr, "botdigest: %s\n", line);
}

static void log_message(const char *domain, GLogLevelFlags level, const char *message,
                        G_GNUC_UNUSED gpointer data)
{
    /* GMime warns of each oddity in a mail, which is no fault of the operator's. */
    GLogLevelFlags least_urgent =
        g_strcmp0(domain, G_LOG_DOMAIN) == 0 ? terminal.least_urgent : G_LOG_LEVEL_CRITICAL;
    if ((level & G_LOG_LEVEL_MASK) <= least_urgent)
        terminal_say(message);
}

void terminal_init(void)
{
    g_log_set_default_handler(log_message, NULL);
}

void terminal_set_verbosity(gboolean quiet, gboolean verbose)
{
    gboolean watched = isatty(STDERR_FILENO) && !quiet;
    terminal.least_urgent = verbose   ? G_LOG_LEVEL_INFO
                            : watched ? G_LOG_LEVEL_MESSAGE
                                      : G_LOG_LEVEL_WARNING;
    progress_set_handler(watched && g_strcmp0(g_getenv("TERM"), "dumb") != 0 ? show_progress
                                                                             : NULL);
}

static void print_help(GOptionContext *context, const char *program)
{
    g_autofree char *generated = g_option_context_get_help(context, TRUE, NULL);
    g_autoptr(GString) help = g_string_new(generated);
    g_string_replace(help, "botdigest", program, 1);
    g_string_replace(help, "\xE2\x80\xA6", "...", 0); /* the locale may not be UTF-8 */
    g_string_replace(help, "Application Options:", "Options:", 1);
    fputs(help->str, stdout);
}

void terminal_exit_with_help(GOptionContext *context, const char *program)
{
    print_help(context, program);
    exit(fflush(stdout) == 0 ? EX_OK : EX_IOERR);
}
