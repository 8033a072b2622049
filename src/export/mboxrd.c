#include "export/mboxrd.h"

#include "base/moment.h"
#include "deliver/compose.h"
#include "mail/headers.h"

#include <string.h>

static void write_escaped(const char *text, const char *end, FILE *out)
{
    const char *pending = text;
    for (const char *at = text; (at = memmem(at, end - at, "From ", strlen("From "))); at++) {
        const char *line = at;
        while (line > text && line[-1] == '>')
            line--;
        if (line > text && line[-1] != '\n')
            continue;
        fwrite(pending, 1, line - pending, out);
        fputc('>', out);
        pending = line;
    }
    fwrite(pending, 1, end - pending, out);
}

/* Leaves out Content-Length: escaping changes the length, so it would mislead a reader. */
static void write_fields(const char *start, const char *end, FILE *out)
{
    while (start < end) {
        Headers dropped =
            headers_field(&(Headers){.bytes = start, .length = end - start}, "Content-Length");
        write_escaped(start, dropped.bytes, out);
        start = dropped.bytes + dropped.length;
    }
}

void mboxrd_write(const RawMail *mail, FILE *out)
{
    if (mail->length == 0)
        return;
    g_autofree char *date = moment_format(mail->arrival, NULL, "%a %b %_d %H:%M:%S %Y");
    fprintf(out, "From %s %s\n", mail->lossy ? "botdigest at localhost " : "botdigest@localhost",
            date);
    Headers headers = headers_of(mail->bytes, mail->length);
    const char *body = mail->bytes + headers.length, *end = mail->bytes + mail->length;
    /* Pipermail's separator counts only if From is the first field. */
    Headers from = mail->lossy ? headers_field(&headers, "From") : (Headers){.bytes = body};
    if (mail->lossy)
        fputs(from.length ? "From:" : "From: unknown\n", out);
    if (from.length)
        write_escaped(from.bytes + strlen("From:"), from.bytes + from.length, out);
    write_fields(mail->bytes, from.bytes, out);
    write_fields(from.bytes + from.length, body, out);
    write_escaped(body, end, out);
    fputs(end[-1] == '\n' ? "\n" : "\n\n", out);
}

void mboxrd_write_composed(const char *mail, gint64 time, FILE *out)
{
    g_autofree char *local = compose_with_lf(mail);
    mboxrd_write(&(RawMail){local, strlen(local), .arrival = time}, out);
}
