#include "source/file/mail_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"
#include "mail/headers.h"
#include "source/file/mbox.h"
#include "source/file/saved_page.h"
#include "source/file/separator.h"

#include <string.h>

#define SAMPLE_BYTES (64 * KIB)
#define PAGE_MAX_BYTES (4 * MIB) /* it is copied several times over */
#define UNPACK_IT "; unpack it first"

static void skip_leading_space(Input *input)
{
    while (input_fill(input, 1) && g_ascii_isspace(*input->bytes))
        input_skip(input, 1);
}

/* A log's "FAIL: test" looks like a header too, so a field that only mail has is required. */
static gboolean starts_with_headers(const char *text, gsize length)
{
    static const char *const mail_fields[] = {"From",     "Subject",     "Message-ID",
                                              "Received", "Return-Path", "MIME-Version"};
    if (!separator_is_field(text, length))
        return FALSE;
    Headers headers = headers_of(text, length);
    for (gsize i = 0; i < G_N_ELEMENTS(mail_fields); i++) {
        g_autofree char *value = headers_raw(&headers, mail_fields[i]);
        if (value)
            return TRUE;
    }
    return FALSE;
}

/* Apple Mail's .emlx holds a line with the mail's length, the mail, and a property list. Skips that
 * line and returns the length. Returns 0 for any other form. */
static gsize skip_emlx_length(Input *input, gsize sample)
{
    const char *newline = memchr(input->bytes, '\n', MIN(sample, 16));
    if (!newline)
        return 0;
    gsize line_length = newline + 1 - input->bytes;
    g_autofree char *line = g_strndup(input->bytes, line_length);
    guint64 length = 0;
    if (!g_ascii_string_to_unsigned(g_strchomp(line), 10, 1, G_MAXINT32, &length, NULL) ||
        !starts_with_headers(newline + 1, sample - line_length))
        return 0;
    input_skip(input, line_length);
    return length;
}

static gboolean put_mail(FileReader *reader, const char *bytes, gsize length, gboolean lossy,
                         GError **error)
{
    Headers headers = headers_of(bytes, length);
    RawMail mail = {bytes,
                    length,
                    .lossy = lossy,
                    .arrival = reader->arrival,
                    .place = reader->name,
                    .headers = &headers,
                    .wanted = sink_wanted(reader->sink, &headers, length)};
    return mail.wanted ? sink_put_mail(reader->sink, reader->since, mail, error)
                       : sink_skip_mail(reader->sink);
}

static gboolean read_one_mail(Input *input, gsize length, FileReader *reader, GError **error)
{
    length = input_fill(input, MIN(length, LIMIT_MAIL_BYTES + 1));
    return reader->tail == TAIL_CUT ||
           put_mail(reader, input->bytes, mbox_unpad(input->bytes, length), input->error != NULL,
                    error);
}

static gboolean read_mbox(Input *input, FileReader *reader, GError **error)
{
    reader->resumable = !input->encoding;
    return mbox_read(input, reader, error);
}

/* Says what kind of binary file this is, and what to do about it. Returns NULL for text. */
static const char *describe_binary(Input *input, gsize sample)
{
    static const char *const known[][2] = {
        {"PK\3\4", "a zip archive" UNPACK_IT},
        {"7z\xBC\xAF", "a 7z archive" UNPACK_IT},
        {"BZh9", "compressed with bzip2" UNPACK_IT},
        {"\3757zXZ", "compressed with xz" UNPACK_IT},
        {"\x28\xB5\x2F\xFD", "compressed with zstd" UNPACK_IT},
        {"!BDN", "an Outlook .pst file; convert it to mbox with readpst"},
        {"\xD0\xCF\x11\xE0", "an Outlook or Office file; save the mail as .eml"},
        {"%PDF-", "a PDF document; save the mail as .eml"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
        if (input_starts_with(input, known[i][0]))
            return known[i][1];
    if (sample > 262 && memcmp(input->bytes + 257, "ustar", strlen("ustar")) == 0)
        return "a tar archive" UNPACK_IT;
    return memchr(input->bytes, '\0', MIN(sample, 256))
               ? "binary data, or UTF-16 text that must be saved as UTF-8"
               : NULL;
}

static gboolean fail_not_mail(const char *name, const char *what, GError **error)
{
    return error_set(error, ERROR_DATA, "%s holds no mail: it is %s", name, what);
}

gboolean mail_file_fail_empty(const char *name, GError **error)
{
    return fail_not_mail(name, "empty", error);
}

static gboolean read_headerless(Input *input, FileReader *reader, GError **error)
{
    gsize length = mbox_find_separator(input, PAGE_MAX_BYTES);
    if (length < input->available && length < PAGE_MAX_BYTES) {
        g_warning("%s: passed over %zu bytes before the first \"From \" line", reader->name,
                  length);
        input_skip(input, length);
        return read_mbox(input, reader, error);
    }
    g_autofree char *text = text_decode(input->bytes, length, NULL);
    g_autoptr(GPtrArray) mails = saved_page_to_mails(text, reader->sink->reporter);
    if (mails->len == 0 && !input->error)
        return fail_not_mail(
            reader->name,
            saved_page_is_html(text)
                ? "a web page, but not one message of a list's archive"
                : "text without mail headers; for a bare build log, use \"explain\"",
            error);
    if (length == PAGE_MAX_BYTES)
        g_warning("%s: text without headers is read only up to the limit of %zu MiB", reader->name,
                  PAGE_MAX_BYTES / MIB);
    g_autoptr(GError) fault = NULL;
    if (length < PAGE_MAX_BYTES && !text_check_utf8(input->bytes, length, reader->name, &fault))
        g_warning("%s", fault->message);
    reader->arrival = 0;
    EACH (const char, mail, mails)
        if (reader->tail != TAIL_CUT && !put_mail(reader, mail, strlen(mail), TRUE, error))
            return FALSE;
    return TRUE;
}

static gboolean read_by_form(Input *input, FileReader *reader, GError **error)
{
    skip_leading_space(input);
    gsize sample = input_fill(input, SAMPLE_BYTES);
    reader->empty = sample == 0 && !input->error;
    if (sample == 0)
        return TRUE;
    if (separator_opens_file(input->bytes, sample)) {
        if (!reader->single)
            return read_mbox(input, reader, error);
        input_skip(input, (char *)memchr(input->bytes, '\n', sample) + 1 - input->bytes);
        return read_one_mail(input, G_MAXSIZE, reader, error);
    }
    gsize length =
        starts_with_headers(input->bytes, sample) ? G_MAXSIZE : skip_emlx_length(input, sample);
    if (length)
        return read_one_mail(input, length, reader, error);
    const char *binary = describe_binary(input, sample);
    return binary ? fail_not_mail(reader->name, binary, error)
                  : read_headerless(input, reader, error);
}

gboolean mail_file_read(Input *input, FileReader *reader, GError **error)
{
    g_autoptr(Input) text = input;
    if (text->offset == 0)
        input_unpack(text);
    gboolean resuming = reader->position.count > 0;
    reader->resumable = reader->unfinished = reader->empty = FALSE;
    reader->position_lost = resuming && !mbox_seek(text, &reader->position);
    if (!reader->position_lost && !(resuming ? read_mbox : read_by_form)(text, reader, error))
        return FALSE;
    if (!text->error)
        return TRUE;
    g_propagate_prefixed_error(error, g_steal_pointer(&text->error), "%s: ", reader->name);
    return FALSE;
}
