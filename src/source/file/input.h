/* A stream of bytes, seen through a window that grows only as far as its reader looks ahead. */
#pragma once

#include <glib.h>

/* Puts at most `room` bytes into `into`. Returns how many; 0 at the end or on error. */
typedef gsize (*InputRead)(gpointer state, char *into, gsize room, GError **error);

typedef struct {
    char *bytes;      /* the window; the reader may change it. Moved by input_fill */
    gsize available;  /* its length */
    guint64 offset;   /* of bytes[0] in the stream */
    gboolean ended;   /* nothing follows the window */
    gboolean decoded; /* offsets are not those of the file */
    GError *error;    /* why it ended early, without the file's name */

    InputRead read;
    gpointer state;
    GDestroyNotify free_state;
    char *buffer;
    gsize capacity;
} Input;

Input *input_new(InputRead read, gpointer state, GDestroyNotify free_state);

/* These two borrow their argument. */
Input *input_from_descriptor(int descriptor);
Input *input_from_memory(const char *bytes, gsize length);

void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Makes the window at least `wanted` bytes long, unless the stream ends first. Returns the lesser
 * of `wanted` and the window's length. */
gsize input_fill(Input *input, gsize wanted);

/* Moves on by `count` bytes, which may reach past the window. */
void input_skip(Input *input, guint64 count);

gboolean input_starts_with(Input *input, const char *prefix);
