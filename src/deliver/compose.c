#include "deliver/compose.h"

#include "base/moment.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/mime.h"
#include "model/address.h"

#include <string.h>

#define LINE_MAX_BYTES 998
#define HASH_DIGITS 24

char *compose_domain(const Config *config)
{
    g_autofree char *sender = address_parse(config->digest.from, NULL);
    return g_strdup(strrchr(sender, '@') + 1);
}

char *compose_message_id(const Config *config, const char *label, const char *identity)
{
    g_autofree char *hash = text_hash(identity, HASH_DIGITS);
    g_autofree char *domain = compose_domain(config);
    return g_strconcat(label, ".", hash, "@", domain, NULL);
}

static GMimeObject *text_part(const char *subtype, const char *text)
{
    static Pattern needs_encoding =
        PATTERN("(?m)[\\x80-\\xFF\\r]|^.{" G_STRINGIFY(LINE_MAX_BYTES) "}.");
    GMimePart *part = g_mime_part_new_with_type("text", subtype);
    g_mime_object_set_content_type_parameter(GMIME_OBJECT(part), "charset", "utf-8");
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new_with_buffer(text, strlen(text));
    GMimeDataWrapper *content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    g_mime_part_set_content(part, content);
    g_object_unref(content);
    g_mime_part_set_content_encoding(part, pattern_test(&needs_encoding, text)
                                               ? GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE
                                               : GMIME_CONTENT_ENCODING_7BIT);
    return GMIME_OBJECT(part);
}

static GMimeObject *body_of(const Draft *draft)
{
    if (!draft->text || !draft->html)
        return draft->text ? text_part("plain", draft->text) : text_part("html", draft->html);
    GMimeMultipart *both = g_mime_multipart_new_with_subtype("alternative");
    g_autofree char *hash = text_hash(draft->message_id, HASH_DIGITS);
    g_autofree char *boundary = g_strconcat("=_", hash, NULL);
    g_mime_multipart_set_boundary(both, boundary);
    g_autoptr(GMimeObject) text = text_part("plain", draft->text);
    g_autoptr(GMimeObject) html = text_part("html", draft->html);
    g_mime_multipart_add(both, text);
    g_mime_multipart_add(both, html);
    return GMIME_OBJECT(both);
}

static void add_mailbox(GMimeMessage *message, GMimeAddressType type, const char *mailbox)
{
    g_autofree char *address = mailbox ? address_as_typed(mailbox, NULL) : NULL;
    if (!address)
        return;
    g_autofree char *name = address_display_name(mailbox);
    InternetAddress *entry = internet_address_mailbox_new(name, address);
    internet_address_set_charset(entry, "UTF-8");
    internet_address_list_add(g_mime_message_get_addresses(message, type), entry);
    g_object_unref(entry);
}

/* These are ASCII and go in as they are: GMime would fold a long URL in the middle. */
static void append_plain_header(GString *mail, const char *name, const char *value)
{
    g_autofree char *line = text_one_line(value);
    if (!line || !g_str_is_ascii(line))
        return;
    g_auto(GStrv) words = g_strsplit(line, ">, <", -1);
    g_autofree char *folded = g_strjoinv(">,\r\n <", words);
    if (strlen(name) + strlen(": ") + strlen(folded) <= LINE_MAX_BYTES)
        g_string_append_printf(mail, "%s: %s\r\n", name, folded);
}

static void append_plain_headers(GString *mail, const Draft *draft)
{
    g_autofree char *id = g_strconcat("<", draft->message_id, ">", NULL);
    g_autoptr(GDateTime) time = moment_local(draft->date, NULL);
    g_autofree char *date = g_mime_utils_header_format_date(time);
    append_plain_header(mail, "Date", date);
    append_plain_header(mail, "Message-ID", id);
    /* Some relays replace the Message-ID, and a bounce must still tell which mail it returns. */
    append_plain_header(mail, "X-Botdigest-ID", id);
    append_plain_header(mail, "Auto-Submitted",
                        draft->is_reply ? "auto-replied" : "auto-generated");
    append_plain_header(mail, "Precedence", "bulk");
    append_plain_header(mail, "X-Auto-Response-Suppress", "OOF, AutoReply");
    append_plain_header(mail, "X-Botdigest",
                        draft->is_reply   ? "reply"
                        : draft->is_alert ? "alert"
                                          : "edition");
    for (const char *const *header = draft->headers; header && *header; header += 2)
        append_plain_header(mail, header[0], header[1]);
}

char *compose_mail(const Config *config, const Draft *draft)
{
    g_autoptr(GMimeMessage) message = g_mime_message_new(FALSE);
    add_mailbox(message, GMIME_ADDRESS_TYPE_FROM, config->digest.from);
    add_mailbox(message, GMIME_ADDRESS_TYPE_TO, draft->to);
    add_mailbox(message, GMIME_ADDRESS_TYPE_REPLY_TO, draft->reply_to);
    g_autofree char *subject = text_one_line(draft->subject);
    g_mime_message_set_subject(message, subject, "UTF-8");
    g_autoptr(GMimeObject) body = body_of(draft);
    g_mime_message_set_mime_part(message, body);

    GMimeFormatOptions *options = g_mime_format_options_new();
    g_mime_format_options_set_newline_format(options, GMIME_NEWLINE_FORMAT_DOS);
    g_autofree char *rest = g_mime_object_to_string(GMIME_OBJECT(message), options);
    g_mime_format_options_free(options);

    GString *mail = g_string_new(NULL);
    append_plain_headers(mail, draft);
    g_string_append(mail, rest);
    if (!g_str_has_suffix(mail->str, "\r\n"))
        g_string_append(mail, "\r\n");
    return g_string_free(mail, FALSE);
}

char *compose_with_lf(const char *mail)
{
    g_auto(GStrv) lines = g_strsplit(mail, "\r\n", -1);
    return g_strjoinv("\n", lines);
}
