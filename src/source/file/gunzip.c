#include "source/file/gunzip.h"

#include "base/error.h"
#include "base/limits.h"

#include <string.h>

#define TRAILER_BYTES 8
#define FREE_BYTES MIB /* so little output is harmless at any ratio */

G_DECLARE_FINAL_TYPE(Gunzip, gunzip, BOTDIGEST, GUNZIP, GObject)
struct _Gunzip {
    GObject parent;
    GConverter *member;
    gboolean between_members;
    guint64 read, written;
    const guint64 *file_bytes; /* how much the outermost converter has read */
};

static GConverterResult convert(GConverter *converter, const void *in, gsize in_size, void *out,
                                gsize out_size, GConverterFlags flags, gsize *read, gsize *written,
                                GError **error)
{
    Gunzip *self = BOTDIGEST_GUNZIP(converter);
    *read = *written = 0;
    if (self->written > FREE_BYTES + *self->file_bytes * LIMIT_GZIP_RATIO) {
        error_set(error, ERROR_DATA,
                  "the gzip data expands past the limit of %d times its size; unpack it first",
                  LIMIT_GZIP_RATIO);
        return G_CONVERTER_ERROR;
    }
    if (self->between_members) {
        gboolean can_tell = in_size >= strlen(GZIP_MAGIC);
        if (!can_tell && !(flags & G_CONVERTER_INPUT_AT_END)) {
            g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, "need more input");
            return G_CONVERTER_ERROR;
        }
        if (!can_tell || memcmp(in, GZIP_MAGIC, strlen(GZIP_MAGIC)) != 0)
            return G_CONVERTER_FINISHED; /* gzip too ignores padding after the last member */
        g_converter_reset(self->member);
    }
    /* A call that finds a wrong checksum returns no output, so the trailer gets a call of its own.
     */
    in_size -= in_size > TRAILER_BYTES ? TRAILER_BYTES : 0;
    GConverterResult result =
        g_converter_convert(self->member, in, in_size, out, out_size, flags, read, written, error);
    self->read += *read;
    self->written += *written;
    self->between_members = result == G_CONVERTER_FINISHED;
    return self->between_members ? G_CONVERTER_CONVERTED : result;
}

static void converter_init(GConverterIface *interface)
{
    interface->convert = convert;
}

G_DEFINE_TYPE_WITH_CODE(Gunzip, gunzip, G_TYPE_OBJECT,
                        G_IMPLEMENT_INTERFACE(G_TYPE_CONVERTER, converter_init))

static void gunzip_init(Gunzip *self)
{
    self->member = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
}

static void finalize(GObject *object)
{
    g_object_unref(BOTDIGEST_GUNZIP(object)->member);
    G_OBJECT_CLASS(gunzip_parent_class)->finalize(object);
}

static void gunzip_class_init(GunzipClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

GConverter *gunzip_new(GConverter *outer)
{
    Gunzip *self = g_object_new(gunzip_get_type(), NULL);
    self->file_bytes = outer ? BOTDIGEST_GUNZIP(outer)->file_bytes : &self->read;
    return G_CONVERTER(self);
}
