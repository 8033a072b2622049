#include "mail/bounce.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/headers.h"
#include "mail/mime.h"

#include <string.h>

#define DIAGNOSTIC_CHARS 200
#define REFUSALS_MAX 100

static void refusal_free(Refusal *refusal)
{
    g_free(refusal->original);
    g_free(refusal->final);
    g_free(refusal->reason);
    g_free(refusal);
}

void bounce_free(Bounce *bounce)
{
    g_ptr_array_unref(bounce->refusals);
    g_ptr_array_unref(bounce->message_ids);
    g_free(bounce);
}

static char *capture_field(const Headers *headers, const char *name, Pattern *pattern)
{
    g_autofree char *value = headers_text(headers, name);
    return value ? pattern_capture(pattern, value, 1) : NULL;
}

static void add_message_id(Bounce *bounce, const Headers *headers, const char *name)
{
    static Pattern last_id = PATTERN("<([^<>\\s]++)>[^<]*+$");
    g_autofree char *id = capture_field(headers, name, &last_id);
    list_add_string_once(bounce->message_ids, id);
}

static void read_recipient(Bounce *bounce, const Headers *block)
{
    static Pattern address = PATTERN("^(?:[^;]*+;)? *<?([^<>\\s]++)");
    static Pattern failed = PATTERN("(?i)^(failed)\\b");
    static Pattern permanent = PATTERN("^(5\\.\\d{1,3}\\.\\d{1,3})\\b");
    static Pattern words = PATTERN("^(?:[\\w-]++; *)?(.+)");
    g_autofree char *action = capture_field(block, "Action", &failed);
    g_autofree char *status = capture_field(block, "Status", &permanent);
    if (!action || !status)
        return;
    g_autofree char *whole = capture_field(block, "Diagnostic-Code", &words);
    g_autofree char *diagnostic = text_truncate(whole ? whole : "no details", DIAGNOSTIC_CHARS);
    Refusal refusal = {capture_field(block, "Original-Recipient", &address),
                       capture_field(block, "Final-Recipient", &address),
                       g_strdup_printf("%s (%s)", status, diagnostic)};
    g_ptr_array_add(bounce->refusals, g_memdup2(&refusal, sizeof refusal));
}

static void read_status(Bounce *bounce, const char *text)
{
    for (gsize left = strlen(text); left && bounce->refusals->len < REFUSALS_MAX;) {
        Headers block = headers_of(text, left);
        read_recipient(bounce, &block);
        text += block.length;
        left -= block.length;
    }
}

/* A part's decoded content, or the header of an attached mail. */
static char *text_of(GMimeObject *part)
{
    if (GMIME_IS_MESSAGE_PART(part)) {
        GMimeMessage *message = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
        return message ? g_mime_object_get_headers(GMIME_OBJECT(message), NULL) : g_strdup("");
    }
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new();
    if (GMIME_IS_PART(part) && g_mime_part_get_content(GMIME_PART(part)))
        g_mime_data_wrapper_write_to_stream(g_mime_part_get_content(GMIME_PART(part)), stream);
    const GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
    return text_clean(bytes->len ? (const char *)bytes->data : "", bytes->len);
}

/* Returns whether the part is the delivery status. */
static gboolean read_part(Bounce *bounce, GMimeObject *part)
{
    static Pattern status = PATTERN("(?i)^message/(?:global-)?delivery-status$");
    static Pattern returned = PATTERN("(?i)^\\w+/(?:rfc822|global)(?:-headers)?$");
    g_autofree char *type = g_mime_content_type_get_mime_type(g_mime_object_get_content_type(part));
    g_autofree char *text = text_of(part);
    if (pattern_test(&returned, type)) {
        Headers headers = headers_of(text, strlen(text));
        add_message_id(bounce, &headers, "Message-ID");
    }
    if (!pattern_test(&status, type))
        return FALSE;
    read_status(bounce, text);
    return TRUE;
}

Bounce *bounce_parse(const char *bytes, gsize length)
{
    Headers headers = headers_of(bytes, length);
    g_autofree char *type = headers_text(&headers, "Content-Type");
    if (!text_matches("multipart/*", type))
        return NULL;
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new_with_buffer(bytes, length);
    g_autoptr(GMimeParser) parser = g_mime_parser_new_with_stream(stream);
    g_autoptr(GMimeObject) body = g_mime_parser_construct_part(parser, NULL);
    if (!GMIME_IS_MULTIPART(body))
        return NULL;
    g_autoptr(Bounce) bounce = g_new(Bounce, 1);
    *bounce = (Bounce){list_new(refusal_free), list_new(g_free)};
    gboolean has_status = FALSE;
    for (int i = 0; i < g_mime_multipart_get_count(GMIME_MULTIPART(body)); i++)
        has_status |= read_part(bounce, g_mime_multipart_get_part(GMIME_MULTIPART(body), i));
    /* Some servers return nothing of the mail, but name it here. */
    add_message_id(bounce, &headers, "In-Reply-To");
    add_message_id(bounce, &headers, "References");
    return has_status ? g_steal_pointer(&bounce) : NULL;
}
