#include "source/file/mbox.h"

#include "base/limits.h"
#include "mail/headers.h"
#include "source/file/separator.h"

#include <libdeflate.h>
#include <string.h>

#define CHECKSUM_BYTES 256
#define ENTRY_MAX_BYTES                                                                            \
    (LIMIT_MAIL_BYTES + 2 * KIB) /* room for a separator and an oversized mail */

/* A separator and its mail, at the start of the input's buffer. */
typedef struct {
    gsize mail;          /* where the mail starts */
    gsize length;        /* up to the next separator */
    Headers headers;     /* its `bytes` are stale once the buffer has moved */
    gboolean has_length; /* Content-Length gave its length, so nothing in it is escaped */
    gboolean lossy;
} MboxEntry;

static gboolean is_separator(Input *input, gsize at)
{
    gsize end = input_fill(input, at + SEPARATOR_LOOKAHEAD);
    return end > at && separator_at(input->bytes + at, end - at);
}

gsize mbox_find_separator(Input *input, gsize limit)
{
    /* Capital Fs are far rarer than line ends, and memchr is several times faster than memmem. */
    gsize at = 1;
    while (at < limit && (at < input->available || input_fill(input, at + 1) > at)) {
        gsize end = MIN(input->available, limit);
        const char *found = memchr(input->bytes + at, 'F', end - at);
        at = found ? (gsize)(found - input->bytes) : end;
        if (found && found[-1] == '\n' && is_separator(input, at))
            return at;
        at += found != NULL;
    }
    return MIN(input->available, limit);
}

static gsize line_end_at(const Input *input, gsize at)
{
    gsize cr = at < input->available && input->bytes[at] == '\r';
    return at + cr < input->available && input->bytes[at + cr] == '\n' ? cr + 1 : 0;
}

/* A sender can forge Content-Length, so it counts only if a separator or the file's end follows. */
static void apply_content_length(Input *input, MboxEntry *entry)
{
    g_autofree char *field = headers_raw(&entry->headers, "Content-Length");
    guint64 claimed = 0;
    if (!field || !g_ascii_string_to_unsigned(field, 10, 0, LIMIT_MAIL_BYTES, &claimed, NULL))
        return;
    gsize end = entry->mail + entry->headers.length + claimed;
    if (end >= ENTRY_MAX_BYTES || input_fill(input, end + SEPARATOR_LOOKAHEAD) < end)
        return;
    end += line_end_at(input, end);
    if (end >= entry->length && (end == input->available || is_separator(input, end))) {
        entry->length = end;
        entry->has_length = TRUE;
    }
}

static MboxEntry find_entry(Input *input)
{
    MboxEntry entry = {.length = mbox_find_separator(input, ENTRY_MAX_BYTES)};
    const char *newline = memchr(input->bytes, '\n', entry.length);
    entry.mail = newline ? (gsize)(newline + 1 - input->bytes) : entry.length;
    entry.headers = headers_of(input->bytes + entry.mail, entry.length - entry.mail);
    apply_content_length(input, &entry);
    return entry;
}

/* Returns the length of the empty line that ends `text`, or 0 if there is none. */
static gsize final_empty_line(const char *text, gsize length)
{
    if (length >= 2 && memcmp(text + length - 2, "\n\n", 2) == 0)
        return 1;
    return length >= 3 && memcmp(text + length - 3, "\n\r\n", 3) == 0 ? 2 : 0;
}

/* Takes one ">" off each line of ">From ", ">>From " and so on. Returns the new length. */
static gsize unescape(char *mail, gsize length)
{
    char *end = mail + length, *out = mail, *pending = mail;
    for (char *word = mail; (word = memchr(word, 'F', end - word)); word++) {
        if (word == mail || word[-1] != '>' || end - word < 5 || memcmp(word, "From ", 5) != 0)
            continue;
        const char *at = word - 1, *line = at;
        while (line > pending && line[-1] == '>')
            line--;
        if (line == pending || line[-1] != '\n')
            continue;
        memmove(out, pending, at - pending);
        out += at - pending;
        pending = word;
    }
    if (out != pending)
        memmove(out, pending, end - pending);
    return length - (pending - out);
}

static gboolean is_padded(const char *mail, const char *end)
{
    for (const char *line = mail, *stop; (stop = memchr(line, '\n', end - line)); line = stop + 1) {
        const char *last = stop > line && stop[-1] == '\r' ? stop - 1 : stop;
        if (last > line && last[-1] != ' ' && last[-1] != '\t')
            return FALSE;
    }
    return TRUE;
}

gsize mbox_unpad(char *mail, gsize length)
{
    if (!is_padded(mail, mail + length))
        return length;
    char *out = mail;
    for (gsize i = 0; i < length; i++) {
        while (mail[i] == '\n' && out > mail && out[-1] != '\n' && g_ascii_isspace(out[-1]))
            out--;
        *out++ = mail[i];
    }
    return out - mail;
}

static gboolean put_mail(Input *input, const MboxEntry *entry, const FileReader *reader,
                         guint64 number, GError **error)
{
    char *bytes = input->bytes + entry->mail;
    gsize length = mbox_unpad(bytes, entry->length - entry->mail);
    gboolean is_unchanged = length == entry->length - entry->mail;
    length -= final_empty_line(bytes, length);
    /* Those of the entry still hold, unless padding or the final line was cut from them. */
    Headers headers =
        is_unchanged && entry->headers.length < length ? entry->headers : headers_of(bytes, length);
    headers.bytes = bytes;
    gsize wanted = sink_wanted(reader->sink, &headers, length);
    if (!wanted)
        return sink_skip_mail(reader->sink);
    g_autofree char *place = g_strdup_printf("%s, mail %" G_GUINT64_FORMAT, reader->name, number);
    gint64 date = headers_time(&headers);
    RawMail mail = {
        .bytes = bytes,
        .lossy = entry->lossy || separator_is_pipermail(input->bytes, entry->mail),
        .arrival = date ? 0 : separator_time(input->bytes, entry->mail),
        .place = place,
        .date = date,
        .wanted = wanted,
    };
    /* This leaves what is wanted even if every line is escaped. */
    if (wanted < (length - headers.length) / 2)
        length = headers.length + 2 * wanted;
    mail.length =
        entry->has_length || entry->length == ENTRY_MAX_BYTES ? length : unescape(bytes, length);
    mail.headers = mail.length == length ? &headers : NULL;
    return sink_put_mail(reader->sink, reader->since, mail, error);
}

static void skip_entry(Input *input, gsize length)
{
    /* Each step keeps one byte, which shows whether the next byte starts a line. */
    for (gsize limit = ENTRY_MAX_BYTES; length == limit;
         length = mbox_find_separator(input, limit)) {
        input_skip(input, length - 1);
        limit = MIB;
    }
    input_skip(input, length);
}

static guint64 start_checksum(Input *input, gsize length)
{
    length = input_fill(input, MIN(length, CHECKSUM_BYTES));
    return libdeflate_crc32(0, input->bytes, length);
}

gboolean mbox_seek(Input *input, const MboxPosition *position)
{
    if (input->offset < position->last)
        input_skip(input, position->last - input->offset);
    return input->offset == position->last &&
           start_checksum(input, position->end - position->last) == position->checksum;
}

/* Returns TRUE if the input's last mail should go to the sink. One that may be incomplete is marked
 * as lossy, so that the whole mail replaces it later. */
static gboolean check_last_mail(const Input *input, MboxEntry *entry, FileReader *reader)
{
    gboolean closed = final_empty_line(input->bytes, entry->length) > 0;
    reader->unfinished =
        input->error || reader->tail == TAIL_CUT || (reader->tail == TAIL_RECENT && !closed);
    entry->lossy = reader->unfinished;
    if (input->error && reader->retried)
        return FALSE;
    return reader->tail == TAIL_WHOLE ||
           (reader->tail == TAIL_RECENT && input->bytes[entry->length - 1] == '\n');
}

gboolean mbox_read(Input *input, FileReader *reader, GError **error)
{
    MboxPosition *position = &reader->position;
    while (input_fill(input, 1)) {
        MboxEntry entry = find_entry(input);
        gboolean again = position->count > 0 && input->offset == position->last;
        MboxPosition next = {.count = position->count + !again,
                             .last = input->offset,
                             .checksum = start_checksum(input, entry.length)};
        gboolean is_last = input->ended && entry.length == input->available;
        gboolean is_new = !again || input->offset + entry.length > position->end;
        if (is_new && (!is_last || check_last_mail(input, &entry, reader)) &&
            !put_mail(input, &entry, reader, next.count, error))
            return FALSE;
        if (reader->unfinished)
            break;
        skip_entry(input, entry.length);
        next.end = input->offset;
        *position = next;
        if (reader->on_mail_read && !reader->on_mail_read(reader, error))
            return FALSE;
    }
    return TRUE;
}
