#include "mail/body.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/mime.h"

#include <string.h>

#define STRUCTURED_FIELDS 8
#define STRUCTURED_FIELD_MAX_BYTES (16 * KIB) /* GMime recurses into nested address groups */
#define ITEM_BYTES 8

/* A part's decoded content, or an attached mail as it stands. */
static GBytes *bytes_of(GMimeObject *object)
{
    GByteArray *bytes = g_byte_array_new();
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new_with_byte_array(bytes);
    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(stream), FALSE);
    if (!GMIME_IS_PART(object))
        g_mime_object_write_to_stream(object, NULL, stream);
    else if (g_mime_part_get_content(GMIME_PART(object)))
        g_mime_data_wrapper_write_to_stream(g_mime_part_get_content(GMIME_PART(object)), stream);
    return g_byte_array_free_to_bytes(bytes);
}

static char *text_of(GMimeObject *part)
{
    g_autoptr(GBytes) content = bytes_of(part);
    gsize length = 0;
    const char *bytes = g_bytes_get_data(content, &length);
    g_autofree char *decoded = text_decode(
        bytes ? bytes : "", length, g_mime_object_get_content_type_parameter(part, "charset"));
    return text_clean(decoded, -1);
}

static void add_later_text(MailBody *body, GMimeObject *part)
{
    g_autofree char *text = text_of(part);
    if (!body->later_text)
        body->later_text = g_string_new(NULL);
    g_string_append_c(body->later_text, '\n');
    g_string_append(body->later_text, text);
}

static void read_leaf(MailBody *body, GMimeObject *part)
{
    GMimeContentType *type = g_mime_object_get_content_type(part);
    const char *file_name = g_mime_part_get_filename(GMIME_PART(part));
    if (g_mime_content_type_is_type(type, "message", "rfc822") || text_matches("*.eml", file_name))
        g_ptr_array_add(body->attached, bytes_of(part));
    else if (!body->text && g_mime_content_type_is_type(type, "text", "plain"))
        body->text = text_of(part);
    else if (g_mime_content_type_is_type(type, "text", "plain"))
        add_later_text(body, part);
    else if (!body->html && g_mime_content_type_is_type(type, "text", "html"))
        body->html = text_of(part);
}

static void read_part(MailBody *body, GMimeObject *part, int depth)
{
    body->depth = MAX(body->depth, depth);
    if (depth > LIMIT_MIME_DEPTH) {
        body->excess =
            "its parts are nested deeper than the limit of " G_STRINGIFY(LIMIT_MIME_DEPTH);
    } else if (GMIME_IS_MULTIPART(part)) {
        GMimeMultipart *multipart = GMIME_MULTIPART(part);
        for (int i = 0; i < g_mime_multipart_get_count(multipart); i++)
            read_part(body, g_mime_multipart_get_part(multipart, i), depth + 1);
    } else if (GMIME_IS_MESSAGE_PART(part)) {
        GMimeMessage *message = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
        if (message)
            g_ptr_array_add(body->attached, bytes_of(GMIME_OBJECT(message)));
    } else if (GMIME_IS_PART(part)) {
        read_leaf(body, part);
    }
}

/* GMime's cost is mostly per header, so it gets the body with just the two that describe it. */
static GMimeObject *parse_body(const Headers *headers, const char *content, gsize length)
{
    g_autofree char *type = headers_raw(headers, "Content-Type");
    g_autofree char *encoding = headers_raw(headers, "Content-Transfer-Encoding");
    g_autofree char *fields = g_strdup_printf("Content-Type: %s\nContent-Transfer-Encoding: %s\n\n",
                                              type && strchr(type, '/') ? type : "text/plain",
                                              encoding ? encoding : "8bit");
    GByteArray *bytes = g_byte_array_sized_new(strlen(fields) + length);
    g_byte_array_append(bytes, (const guint8 *)fields, strlen(fields));
    g_byte_array_append(bytes, (const guint8 *)content, length);
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new_with_byte_array(bytes);
    g_autoptr(GMimeParser) parser = g_mime_parser_new_with_stream(stream);
    return g_mime_parser_construct_part(parser, NULL);
}

/* Returns which of the fields that GMime takes apart starts at `line`, or -1. */
static int structured_field(const char *line, const char *colon)
{
    static const char *const names[STRUCTURED_FIELDS] = {"Content-", "From", "Sender", "Reply-To",
                                                         "To",       "Cc",   "Bcc",    "Subject"};
    for (int i = 0; i < STRUCTURED_FIELDS; i++) {
        gsize length = strlen(names[i]);
        if ((gsize)(colon - line) >= length && g_ascii_strncasecmp(line, names[i], length) == 0 &&
            (i == 0 || line + length + strspn(line + length, " \t") == colon))
            return i;
    }
    return -1;
}

/* Estimates how many objects GMime would make, each at some hundred bytes: one for each part,
 * header, address and parameter. A repeated field makes it parse the earlier ones again. */
static gsize count_items(const Headers *headers, const char *end)
{
    g_autofree char *type = headers_raw(headers, "Content-Type");
    if (!type || g_ascii_strncasecmp(type, "text/", strlen("text/")) == 0)
        return 0;
    gsize items = 0, field_bytes[STRUCTURED_FIELDS] = {0};
    int field = -1;
    for (const char *line = headers->bytes + headers->length, *next; line < end; line = next + 1) {
        next = memchr(line, '\n', end - line);
        next = next ? next : end - 1;
        const char *colon = memchr(line, ':', next - line);
        items += *line == '-' || colon;
        if (next == line || (*line == '\r' && next == line + 1))
            memset(field_bytes, 0, sizeof field_bytes);
        if (*line != ' ' && *line != '\t') {
            field = colon ? structured_field(line, colon) : -1;
            items += field < 0 ? 0 : field_bytes[field] / ITEM_BYTES;
        }
        if (field < 0)
            continue;
        field_bytes[field] += next - line;
        items += (next - line + ITEM_BYTES - 1) / ITEM_BYTES;
        if (field_bytes[field] > STRUCTURED_FIELD_MAX_BYTES)
            return LIMIT_MAIL_ITEMS + 1;
    }
    return items;
}

/* Nearly every mail is one part of UTF-8, and GMime's objects would cost more than all the rest
 * of reading it. NULL for any other mail. */
static char *read_single_part(const Headers *headers, const char *content, gsize length)
{
    static Pattern simple = PATTERN("(?i)^text/plain; *charset=\"?(?:us-ascii|utf-8)\"?$");
    g_autofree char *type = headers_raw(headers, "Content-Type");
    g_autofree char *name = headers_raw(headers, "Content-Transfer-Encoding");
    if (type && !pattern_test(&simple, type))
        return NULL;
    GMimeContentEncoding encoding =
        name ? g_mime_content_encoding_from_string(name) : GMIME_CONTENT_ENCODING_8BIT;
    g_autofree char *decoded = NULL;
    if (encoding == GMIME_CONTENT_ENCODING_BASE64 ||
        encoding == GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE) {
        GMimeEncoding decoder;
        g_mime_encoding_init_decode(&decoder, encoding);
        decoded = g_malloc(g_mime_encoding_outlen(&decoder, length));
        length = g_mime_encoding_flush(&decoder, content, length, decoded);
        content = decoded;
    } else if (encoding != GMIME_CONTENT_ENCODING_7BIT && encoding != GMIME_CONTENT_ENCODING_8BIT) {
        return NULL;
    }
    return text_clean(content, (gssize)length);
}

MailBody *body_parse(const Headers *headers, gsize length, int depth)
{
    MailBody *body = g_new(MailBody, 1);
    *body = (MailBody){.headers = *headers, .attached = list_new(g_bytes_unref), .depth = depth};
    const char *start = headers->bytes + headers->length;
    if (depth <= LIMIT_MIME_DEPTH)
        body->text = read_single_part(headers, start, length - headers->length);
    if (body->text)
        return body;
    body->items = count_items(headers, headers->bytes + length);
    if (body->items > LIMIT_MAIL_ITEMS) {
        body->excess = BODY_TOO_MANY_ITEMS;
        return body;
    }
    g_autoptr(GMimeObject) content = parse_body(headers, start, length - headers->length);
    if (content)
        read_part(body, content, depth);
    return body;
}

void body_free(MailBody *body)
{
    g_free(body->text);
    g_free(body->html);
    if (body->later_text)
        g_string_free(body->later_text, TRUE);
    g_ptr_array_unref(body->attached);
    g_free(body);
}
