/* A buffered stream of a file's bytes. The buffer grows only as far as its reader looks ahead. */
#pragma once

#include <gio/gio.h>

typedef struct {
    char *bytes;     /* the buffered bytes, which the reader may change; input_fill moves them */
    gsize available; /* how many they are */
    guint64 offset;  /* the position of bytes[0] in the stream */
    gboolean ended;  /* nothing follows the buffered bytes */
    const char *encoding; /* what input_unpack undoes, "gzip" or "CR"; NULL if nothing */
    GError *error;        /* why the stream ended early; the message lacks the file's name */

    GBufferedInputStream *stream;
    gboolean cr_ends_lines;
} Input;

/* These two borrow their argument. */
Input *input_from_descriptor(int descriptor);
Input *input_from_memory(const char *bytes, gsize length);

void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Makes a new input give the text inside it: it decompresses gzip, skips a byte order mark,
 * and turns CR line ends into LF. Damage or a broken limit ends it with ERROR_DATA. */
void input_unpack(Input *input);

/* Buffers at least `wanted` bytes, unless the stream ends first. Returns the lesser of `wanted` and
 * input->available. */
gsize input_fill(Input *input, gsize wanted);

/* Moves on by `count` bytes, which may be more than are buffered. */
void input_skip(Input *input, guint64 count);

gboolean input_starts_with(Input *input, const char *prefix);
