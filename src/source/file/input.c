#include "source/file/input.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "source/file/gunzip.h"

#include <gio/gunixinputstream.h>
#include <string.h>

#define READ_BYTES (64 * KIB) /* small enough to be searched while it is still in the cache */
#define SAMPLE_BYTES (4 * KIB)

/* Takes ownership of `stream`. */
static Input input_on(GInputStream *stream)
{
    GInputStream *buffered = g_buffered_input_stream_new_sized(stream, 2 * READ_BYTES);
    g_object_unref(stream);
    return (Input){.stream = G_BUFFERED_INPUT_STREAM(buffered)};
}

Input *input_from_descriptor(int descriptor)
{
    Input input = input_on(g_unix_input_stream_new(descriptor, FALSE));
    return g_memdup2(&input, sizeof input);
}

Input *input_from_memory(const char *bytes, gsize length)
{
    Input input = input_on(g_memory_input_stream_new_from_data(bytes, (gssize)length, NULL));
    return g_memdup2(&input, sizeof input);
}

void input_free(Input *input)
{
    g_object_unref(input->stream);
    g_clear_error(&input->error);
    g_free(input);
}

static void set_error(Input *input, const GError *cause)
{
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
        error_set(&input->error, ERROR_DATA, "the gzip data is cut short; get the file again");
    else if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
        error_set(&input->error, ERROR_DATA, "the gzip data is damaged; get the file again");
    else
        error_set(&input->error, cause->domain == BOTDIGEST_ERROR ? cause->code : ERROR_IO, "%s",
                  cause->message);
}

static void replace_crs(Input *input, gsize from)
{
    for (gsize i = from; input->cr_ends_lines && i < input->available; i++)
        if (input->bytes[i] == '\r')
            input->bytes[i] = '\n';
}

gsize input_fill(Input *input, gsize wanted)
{
    while (input->available < wanted && !input->ended) {
        /* With spare room, a reader that always looks far ahead seldom makes the bytes move. */
        gsize before = input->available, needed = before + before / 8 + READ_BYTES;
        if (g_buffered_input_stream_get_buffer_size(input->stream) < needed)
            g_buffered_input_stream_set_buffer_size(input->stream, needed + needed / 2);
        g_autoptr(GError) cause = NULL;
        input->ended = g_buffered_input_stream_fill(input->stream, READ_BYTES, NULL, &cause) <= 0;
        input->bytes =
            (char *)g_buffered_input_stream_peek_buffer(input->stream, &input->available);
        replace_crs(input, before);
        if (cause)
            set_error(input, cause);
    }
    return MIN(wanted, input->available);
}

void input_skip(Input *input, guint64 count)
{
    while (count > 0 && input_fill(input, 1)) {
        gsize step = MIN(count, input->available);
        g_input_stream_skip(G_INPUT_STREAM(input->stream), step, NULL, NULL);
        input->bytes += step;
        input->available -= step;
        input->offset += step;
        count -= step;
    }
}

gboolean input_starts_with(Input *input, const char *prefix)
{
    gsize length = strlen(prefix);
    return input_fill(input, length) == length && memcmp(input->bytes, prefix, length) == 0;
}

/* Passes the rest of the input through `gunzip`, and takes ownership of that. */
static void add_gunzip(Input *input, GConverter *gunzip)
{
    Input below = *input;
    *input = input_on(g_converter_input_stream_new(G_INPUT_STREAM(below.stream), gunzip));
    input->encoding = "gzip";
    g_clear_error(&below.error); /* the stream below will report it again */
    g_object_unref(below.stream);
    g_object_unref(gunzip);
}

void input_unpack(Input *input)
{
    GConverter *gunzip = NULL;
    for (int i = 0; i < LIMIT_GZIP_LAYERS && input_starts_with(input, GZIP_MAGIC); i++) {
        gunzip = gunzip_new(gunzip);
        add_gunzip(input, gunzip);
    }
    while (input_starts_with(input, TEXT_BOM))
        input_skip(input, strlen(TEXT_BOM));
    gsize sample = input_fill(input, SAMPLE_BYTES);
    input->cr_ends_lines =
        sample && !memchr(input->bytes, '\n', sample) && memchr(input->bytes, '\r', sample - 1);
    if (input->cr_ends_lines && !input->encoding)
        input->encoding = "CR";
    replace_crs(input, 0);
    if (input_starts_with(input, GZIP_MAGIC)) {
        g_clear_error(&input->error);
        input->ended = TRUE;
        input->available = 0;
        error_set(&input->error, ERROR_DATA,
                  "it is gzipped more than the limit of %d times; unpack it first",
                  LIMIT_GZIP_LAYERS);
    }
}
