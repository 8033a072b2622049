#include "mail/bounce.h"

#include "base/html.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/auto_reply.h"
#include "mail/headers.h"
#include "mail/mime.h"

#include <string.h>

#define REASON_CHARS 400
#define NOTICE_CHARS 8000
#define ITEMS_MAX 100 /* of refusals, addresses, Message-IDs and tokens */
#define DEPTH_MAX 8

/* The first line that holds a permanent SMTP code or status, and all that follows it. */
static Pattern from_answer = PATTERN(
    "(?ms)^([^\\n]*?(?<![\\w.-])(?:55[0-4][ :-](?!\\d\\d)|5\\.[0-7]\\.\\d{1,3}(?!\\.?\\d)).*)");

typedef struct {
    GString *text;
    char *feedback; /* the fields of a feedback report, or NULL */
} Content;

static void refusal_free(Refusal *refusal)
{
    g_ptr_array_unref(refusal->addresses);
    g_free(refusal->reason);
    g_free(refusal);
}

void bounce_free(Bounce *bounce)
{
    g_ptr_array_unref(bounce->refusals);
    g_ptr_array_unref(bounce->message_ids);
    g_ptr_array_unref(bounce->tokens);
    g_free(bounce);
}

static void append_content(Content *all, GMimePart *part)
{
    GMimeContentType *type = g_mime_object_get_content_type(GMIME_OBJECT(part));
    if (!g_mime_part_get_content(part))
        return;
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new();
    g_mime_data_wrapper_write_to_stream(g_mime_part_get_content(part), stream);
    const GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
    g_autofree char *content = text_clean(bytes->len ? (const char *)bytes->data : "", bytes->len);
    if (g_mime_content_type_is_type(type, "text", "html"))
        text_replace(&content, html_to_text(content));
    if (!all->feedback && g_mime_content_type_is_type(type, "message", "feedback-report"))
        all->feedback = g_strdup(content);
    g_string_append_printf(all->text, "%s\n\n", content);
}

/* Appends all decoded parts and the headers of attached mails, so that one reader serves however a
 * server or gateway has packed them. */
static void append_part(Content *all, GMimeObject *part, int depth)
{
    if (depth > DEPTH_MAX)
        return;
    if (GMIME_IS_MULTIPART(part)) {
        for (int i = 0; i < g_mime_multipart_get_count(GMIME_MULTIPART(part)); i++)
            append_part(all, g_mime_multipart_get_part(GMIME_MULTIPART(part), i), depth + 1);
    } else if (GMIME_IS_MESSAGE_PART(part)) {
        GMimeMessage *message = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
        if (!message)
            return;
        g_autofree char *raw = g_mime_object_get_headers(GMIME_OBJECT(message), NULL);
        g_autofree char *headers = text_clean(raw, -1);
        g_string_append_printf(all->text, "%s\n", headers);
        append_part(all, g_mime_message_get_mime_part(message), depth + 1);
    } else if (GMIME_IS_PART(part)) {
        append_content(all, GMIME_PART(part));
    }
}

static Content content_of(const char *bytes, gsize length)
{
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new_with_buffer(bytes, length);
    g_autoptr(GMimeParser) parser = g_mime_parser_new_with_stream(stream);
    g_autoptr(GMimeObject) body = g_mime_parser_construct_part(parser, NULL);
    Content all = {g_string_new(NULL), NULL};
    append_part(&all, body, 0);
    return all;
}

/* `text` may be NULL. */
static void add_matches(GPtrArray *list, Pattern *pattern, const char *text)
{
    EACH_MATCH (match, pattern, text) {
        if (list->len >= ITEMS_MAX)
            break;
        g_autofree char *found = pattern_group(match, 1);
        list_add_string_once(list, found);
    }
}

static void add_addresses(Refusal *refusal, const char *text)
{
    static Pattern address =
        PATTERN("(?<![\\w.+=%-])(\\w[^\\s<>@\"(),;:]{0,63}+@(?:[\\w-]++\\.)*[\\w-]++)");
    add_matches(refusal->addresses, &address, text);
}

/* Takes `reason`. */
static Refusal *add_refusal(Bounce *bounce, char *reason)
{
    g_autofree char *whole = reason;
    g_autofree char *line = text_one_line(whole);
    Refusal *refusal = g_new(Refusal, 1);
    *refusal = (Refusal){list_new(g_free), text_truncate(line, REASON_CHARS)};
    g_ptr_array_add(bounce->refusals, refusal);
    return refusal;
}

/* What the server itself writes, before a delivery status or the returned mail. */
static char *notice_in(const char *text)
{
    static Pattern end =
        PATTERN("(?im)^(?:Reporting-MTA|Return-Path|Received|DKIM-Signature|Message-ID):|"
                "^\\W*+(?:this|below|the) .{0,40}copy of\\b");
    g_autoptr(Match) match = pattern_match(&end, text);
    g_autofree char *whole = match ? g_strndup(text, match->start - text) : g_strdup(text);
    return text_truncate(whole, NOTICE_CHARS);
}

/* The notice from the remote server's answer on, or else from the first address on. */
static char *reason_in(const char *notice)
{
    static Pattern address = PATTERN("(?ms)^([^\\n@]*+@.*)");
    char *reason = pattern_capture(&from_answer, notice, 1);
    reason = reason ? reason : pattern_capture(&address, notice, 1);
    return reason ? reason : g_strdup(notice);
}

static char *capture_field(const Headers *headers, const char *name, Pattern *pattern)
{
    g_autofree char *value = headers_text(headers, name);
    return pattern_capture(pattern, value, 1);
}

/* Returns whether the block is the status of a recipient, whatever became of the mail. */
static gboolean read_recipient(Bounce *bounce, const Headers *block, const char *notice)
{
    static Pattern code = PATTERN("^(\\d\\.\\d{1,3}\\.\\d{1,3})\\b");
    static Pattern words = PATTERN("^(?:[\\w-]++; *)?(.+)");
    g_autofree char *action = headers_text(block, "Action");
    g_autofree char *final = action ? headers_text(block, "Final-Recipient") : NULL;
    g_autofree char *original = action ? headers_text(block, "Original-Recipient") : NULL;
    if (!final && !original)
        return FALSE;
    g_autofree char *status = capture_field(block, "Status", &code);
    if (!text_matches("fail*", action) || (status && *status != '5'))
        return TRUE;
    g_autofree char *diagnostic = capture_field(block, "Diagnostic-Code", &words);
    if (!diagnostic)
        diagnostic = reason_in(notice);
    Refusal *refusal =
        add_refusal(bounce, g_strdup_printf("%s (%s)", status ? status : "5.0.0",
                                            *g_strstrip(diagnostic) ? diagnostic : "no details"));
    add_addresses(refusal, original);
    add_addresses(refusal, final);
    return TRUE;
}

/* Returns whether `text` holds a delivery status. */
static gboolean read_status(Bounce *bounce, const char *text, const char *notice)
{
    gboolean found = FALSE;
    for (gsize left = strlen(text); left && bounce->refusals->len < ITEMS_MAX;) {
        Headers block = headers_of(text, left);
        /* What follows is the returned mail, whose text comes from strangers. */
        if (headers_field(&block, "X-Botdigest").length)
            break;
        found |= read_recipient(bounce, &block, notice);
        text += block.length;
        left -= block.length;
    }
    return found;
}

static gboolean is_from_server(const Headers *headers)
{
    static Pattern server = PATTERN("(?i)mail(?:er)?[- _]?daemon|postmaster|<>");
    g_autofree char *from = headers_text(headers, "From");
    g_autofree char *failed = headers_raw(headers, "X-Failed-Recipients");
    return failed || pattern_test(&server, from);
}

static void read_notice(Bounce *bounce, const Headers *headers, const char *notice)
{
    static Pattern not_final =
        PATTERN("(?i)\\b(?:delay(?:ed)?|only a warning|not yet|will (?:be )?(?:retr|keep|continue)|"
                "successful(?:ly)? (?:deliver|relay))");
    g_autofree char *subject = headers_text(headers, "Subject");
    g_autofree char *all = g_strjoin(" ", notice, subject, NULL);
    g_autofree char *words = text_one_line(all);
    g_autofree char *failed = headers_text(headers, "X-Failed-Recipients");
    if (!failed && pattern_test(&not_final, words))
        return;
    Refusal *refusal = add_refusal(bounce, reason_in(notice));
    add_addresses(refusal, failed);
    add_addresses(refusal, notice);
}

static gint64 returned_date(const char *text)
{
    for (gsize left = strlen(text); left;) {
        Headers block = headers_of(text, left);
        if (headers_field(&block, "List-Unsubscribe").length)
            return headers_time(&block);
        text += block.length;
        left -= block.length;
    }
    return 0;
}

/* Finds what may tell which of our mails has come back. */
static void read_returned_mail(Bounce *bounce, const Headers *headers, const char *text)
{
    static Pattern token = PATTERN("(?i)(u[0-9a-f]{48})(?![0-9a-z])");
    static Pattern returned = PATTERN("(?i)\\b(?:Message|X-Botdigest)-ID:\\s*+<([^<>\\s]++)>");
    static Pattern last = PATTERN("<([^<>\\s]++)>[^<]*+$");
    add_matches(bounce->message_ids, &returned, text);
    /* Some servers return nothing of the mail, but name it here. */
    g_autofree char *parent = headers_text(headers, "In-Reply-To");
    g_autofree char *thread = headers_text(headers, "References");
    add_matches(bounce->message_ids, &last, parent);
    add_matches(bounce->message_ids, &last, thread);
    add_matches(bounce->tokens, &token, text);
    gint64 date = returned_date(text);
    bounce->date = date ? date : headers_time(headers);
}

Bounce *bounce_parse(const char *bytes, gsize length)
{
    /* The other types withdraw a complaint, or come from a program such as a DMARC checker. */
    static Pattern complaint = PATTERN("(?im)^Feedback-Type:\\s*+(?:abuse|fraud)\\b");
    Headers headers = headers_of(bytes, length);
    gboolean from_server = is_from_server(&headers);
    /* A person who forwards a bounce may be sending a command with it. */
    if (!from_server && !auto_reply_is_automatic(&headers))
        return NULL;
    Content content = content_of(bytes, length);
    g_autofree char *text = g_string_free(content.text, FALSE);
    g_autofree char *feedback = content.feedback;
    g_autofree char *notice = notice_in(text);
    g_autoptr(Bounce) bounce = g_new(Bounce, 1);
    *bounce = (Bounce){.refusals = list_new(refusal_free),
                       .is_complaint = pattern_test(&complaint, feedback),
                       .message_ids = list_new(g_free),
                       .tokens = list_new(g_free)};
    read_returned_mail(bounce, &headers, text);
    if (feedback || read_status(bounce, text, notice))
        return g_steal_pointer(&bounce);
    /* An absence notice is automatic too, but quotes no server's answer. */
    if (!(from_server || pattern_test(&from_answer, notice)) ||
        !(bounce->message_ids->len || bounce->tokens->len))
        return NULL;
    read_notice(bounce, &headers, notice);
    return g_steal_pointer(&bounce);
}
