#include "source/file/unpack.h"

#include "base/error.h"
#include "base/limits.h"

#include <string.h>
#include <zlib.h>

#define GZIP_MAGIC "\x1f\x8b"
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)
#define GZIP_FREE_BYTES MIB /* so little output is harmless at any ratio */
#define SAMPLE_BYTES (4 * KIB)
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

typedef struct {
    Input *below;
    const Input *file; /* the lowest of all */
    z_stream gzip;
    gboolean between_members;
    guint64 inflated;
    GIConv converter;
} Layer;

static void free_layer(gpointer state)
{
    Layer *layer = state;
    if (layer->converter)
        g_iconv_close(layer->converter);
    inflateEnd(&layer->gzip);
    input_free(layer->below);
    g_free(layer);
}

static Layer *add_layer(Input **top, InputRead read)
{
    Layer *layer = g_new0(Layer, 1);
    layer->below = *top;
    *top = input_new(read, layer, free_layer);
    (*top)->decoded = TRUE;
    return layer;
}

/* Ends a layer as the one below it ended. */
static gsize pass_end_up(Layer *layer, GError **error)
{
    if (layer->below->error)
        g_propagate_error(error, g_steal_pointer(&layer->below->error));
    return 0;
}

static gboolean inflate_some(Layer *layer, GError **error)
{
    z_stream *gzip = &layer->gzip;
    gzip->next_in = (Bytef *)layer->below->bytes;
    gzip->avail_in = layer->below->available;
    int result = inflate(gzip, Z_NO_FLUSH);
    input_skip(layer->below, layer->below->available - gzip->avail_in);
    layer->between_members = result == Z_STREAM_END;
    if (result == Z_STREAM_END)
        return inflateReset(gzip) == Z_OK;
    if (result == Z_OK)
        return TRUE;
    if (result != Z_BUF_ERROR)
        return error_set(error, ERROR_DATA, "the gzip data is damaged (%s); get the file again",
                         gzip->msg ? gzip->msg : zError(result));
    if (layer->below->error)
        return pass_end_up(layer, error) != 0;
    return error_set(error, ERROR_DATA, "the gzip data is cut short; get the file again");
}

static gsize read_gzip(gpointer state, char *into, gsize room, GError **error)
{
    Layer *layer = state;
    layer->gzip.next_out = (Bytef *)into;
    layer->gzip.avail_out = room;
    do {
        /* As in gzip itself, members may be joined, and padding after the last is ignored. */
        if (layer->between_members && !input_starts_with(layer->below, GZIP_MAGIC))
            return pass_end_up(layer, error);
        input_fill(layer->below, 1);
    } while (inflate_some(layer, error) && layer->gzip.avail_out == room);

    gsize count = room - layer->gzip.avail_out;
    layer->inflated += count;
    if (!*error && layer->inflated > GZIP_FREE_BYTES + layer->file->offset * LIMIT_GZIP_RATIO)
        error_set(error, ERROR_DATA,
                  "the gzip data expands past the limit of %d times its size; if it is really "
                  "mail, unpack it first",
                  LIMIT_GZIP_RATIO);
    return count;
}

static gsize read_utf16(gpointer state, char *into, gsize room, GError **error)
{
    Layer *layer = state;
    Input *below = layer->below;
    if (input_fill(below, sizeof(gunichar2[2])) < sizeof(gunichar2))
        return pass_end_up(layer, error);
    char *in = below->bytes, *out = into;
    gsize left = below->available;
    g_iconv(layer->converter, &in, &left, &out, &room);
    if (out == into) { /* half of a surrogate pair */
        out = g_stpcpy(into, REPLACEMENT_CHARACTER);
        in += sizeof(gunichar2);
    }
    input_skip(below, in - below->bytes);
    return out - into;
}

static gsize read_bare_cr(gpointer state, char *into, gsize room, GError **error)
{
    Layer *layer = state;
    gsize count = input_fill(layer->below, room);
    for (gsize i = 0; i < count; i++)
        into[i] = (char)(layer->below->bytes[i] == '\r' ? '\n' : layer->below->bytes[i]);
    input_skip(layer->below, count);
    return count ? count : pass_end_up(layer, error);
}

/* Mail starts with ASCII for the most part, so without a BOM every other byte is zero. */
static const char *utf16_charset(Input *input)
{
    if (input_starts_with(input, "\xFF\xFE"))
        return "UTF-16LE";
    if (input_starts_with(input, "\xFE\xFF"))
        return "UTF-16BE";
    gsize units = input_fill(input, 128) / 2, low_first = 0, high_first = 0;
    for (const char *unit = input->bytes; unit < input->bytes + 2 * units; unit += 2) {
        low_first += unit[0] && !unit[1];
        high_first += !unit[0] && unit[1];
    }
    return low_first > units * 3 / 4 ? "UTF-16LE" : high_first > units * 3 / 4 ? "UTF-16BE" : NULL;
}

Input *unpack(Input *input)
{
    const Input *file = input;
    for (int i = 0; i < LIMIT_GZIP_LAYERS && input_starts_with(input, GZIP_MAGIC); i++) {
        Layer *layer = add_layer(&input, read_gzip);
        layer->file = file;
        if (inflateInit2(&layer->gzip, GZIP_WINDOW_BITS) != Z_OK)
            g_error("out of memory");
    }
    const char *charset = utf16_charset(input);
    if (charset)
        add_layer(&input, read_utf16)->converter = g_iconv_open("UTF-8", charset);
    gsize sample = input_fill(input, SAMPLE_BYTES);
    if (sample && !memchr(input->bytes, '\n', sample) && memchr(input->bytes, '\r', sample - 1))
        add_layer(&input, read_bare_cr);
    return input;
}
