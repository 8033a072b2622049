/* A half-open span of time. */
#pragma once

#include <glib.h>

#define WINDOW_NO_START ((gint64)0)
#define WINDOW_NO_END (G_MAXINT64 / 2)

typedef struct {
    gint64 since;
    gint64 until;
    gboolean ends_now; /* then a mail that is read in this very second belongs to it */
} Window;

#define WINDOW_ALL ((Window){WINDOW_NO_START, WINDOW_NO_END, FALSE})
#define WINDOW_UP_TO_NOW ((Window){WINDOW_NO_START, WINDOW_NO_END, TRUE})

/* The WINDOW options as typed. */
typedef struct {
    char *date;
    char *since;
    char *until;
    gboolean all;
} WindowWords;

void window_words_clear(WindowWords *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WindowWords, window_words_clear)

/* Without any words the window is the last 24 hours, or all time if `all_by_default`.
 * Fails with ERROR_USAGE. */
gboolean window_parse(const WindowWords *words, gboolean all_by_default, GTimeZone *zone,
                      gint64 now, Window *window, GError **error);

/* The first moment that is not in the window. */
gint64 window_end(const Window *window);
