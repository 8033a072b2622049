#include "export/mboxrd.h"

#include "base/list.h"
#include "base/moment.h"
#include "mail/headers.h"

#include <string.h>

static const char *next_line(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', end - line);
    return newline ? newline + 1 : end;
}

static gboolean starts_with(const char *text, const char *end, const char *word)
{
    return (gsize)(end - text) >= strlen(word) && memcmp(text, word, strlen(word)) == 0;
}

static void write_escaped(const char *text, const char *end, FILE *out)
{
    const char *pending = text;
    for (const char *line = text; line < end; line = next_line(line, end)) {
        const char *word = line;
        while (word < end && *word == '>')
            word++;
        if (starts_with(word, end, "From ")) {
            fwrite(pending, 1, line - pending, out);
            fputc('>', out);
            pending = line;
        }
    }
    fwrite(pending, 1, end - pending, out);
}

typedef struct {
    const char *start, *end;
} Span;

/* The first field with this name and colon, folded lines included; empty if there is none. */
static Span find_field(Span headers, const char *name)
{
    for (const char *line = headers.start; line < headers.end;
         line = next_line(line, headers.end)) {
        if ((gsize)(headers.end - line) < strlen(name) ||
            g_ascii_strncasecmp(line, name, strlen(name)) != 0)
            continue;
        const char *end = next_line(line, headers.end);
        while (end < headers.end && (*end == ' ' || *end == '\t'))
            end = next_line(end, headers.end);
        return (Span){line, end};
    }
    return (Span){headers.end, headers.end};
}

static void write_without(Span text, const char *name, FILE *out)
{
    Span field = find_field(text, name);
    for (; field.start < text.end; field = find_field(text, name)) {
        write_escaped(text.start, field.start, out);
        text.start = field.end;
    }
    write_escaped(text.start, text.end, out);
}

static void write_head(Span headers, gboolean lossy, FILE *out)
{
    /* Readers that obey this would be misled, since escaping changes the length. */
    static const char dropped[] = "Content-Length:";
    if (!lossy) {
        write_without(headers, dropped, out);
        return;
    }
    /* Pipermail's separator counts only if From is the first field. */
    Span from = find_field(headers, "From:");
    gboolean has_from = from.start < from.end;
    fputs(has_from ? "From:" : "From: unknown\n", out);
    if (has_from)
        write_escaped(from.start + strlen("From:"), from.end, out);
    write_without((Span){headers.start, from.start}, dropped, out);
    write_without((Span){from.end, headers.end}, dropped, out);
}

void mboxrd_write_mail(const KeptMail *mail, FILE *out)
{
    gsize length = 0;
    const char *bytes = g_bytes_get_data(mail->bytes, &length);
    if (length == 0)
        return;
    g_autofree char *date = moment_format(mail->time, NULL, "%a %b %_d %H:%M:%S %Y");
    fprintf(out, "From %s %s\n", mail->lossy ? "botdigest at localhost " : "botdigest@localhost",
            date);
    const char *body = bytes + headers_of(bytes, length).length;
    write_head((Span){bytes, body}, mail->lossy, out);
    write_escaped(body, bytes + length, out);
    fputs(bytes[length - 1] == '\n' ? "\n" : "\n\n", out);
}

void mboxrd_write_reports(Store *store, const Selection *selection, FILE *out)
{
    EACH (const Entry, entry, selection->entries) {
        g_autoptr(GPtrArray) mails = mails_of_report(store, entry->report->serial);
        EACH (const KeptMail, mail, mails)
            mboxrd_write_mail(mail, out);
        if (ferror(out))
            return;
    }
}
