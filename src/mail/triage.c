#include "mail/triage.h"

#include "base/limits.h"
#include "base/text.h"
#include "mail/event_mail.h"
#include "mail/headers.h"
#include "mail/pull_mail.h"

#include <gmime/gmime.h>
#include <string.h>

/* A PR's description and list of files come before its patch. */
#define PULL_BODY_BYTES (8 * KIB)

/* GitHub allows a comment 65,536 characters, but only a line of it is kept. */
#define COMMENT_BYTES (64 * KIB)
#define COMMENT_START_BYTES (2 * KIB)

/* No opening needs more of the first line to be told from the others. */
#define FIRST_LINE_BYTES 72

/* Whether the start of the body can be read without GMime. */
static gboolean is_simple_text(const Headers *headers)
{
    g_autofree char *type = headers_raw(headers, "Content-Type");
    return !type || (g_ascii_strncasecmp(type, "text/", strlen("text/")) == 0 &&
                     !strcasestr(type, "utf-16"));
}

/* A comment's words may follow a long quotation. Its last line names the repository, which the
 * headers may not. */
static gsize wanted_of_comment(const Headers *headers, const char *text)
{
    g_autofree char *repository = pull_mail_thread_repository(headers);
    return repository && event_mail_opens_with_words(text) ? COMMENT_START_BYTES : COMMENT_BYTES;
}

static gsize wanted_for(MailType type, const Headers *headers, const char *text)
{
    g_autofree char *reply_to = NULL;
    switch (type) {
    case MAIL_OTHER:
        return 0;
    case MAIL_COMMIT:
        return TRIAGE_COMMIT;
    case MAIL_SUMMARY:
    case MAIL_CREATED:
        return PULL_BODY_BYTES;
    case MAIL_UPDATED: /* it adds only addresses, which a report's own Reply-To gives too */
        reply_to = headers_raw(headers, "Reply-To");
        return reply_to ? 0 : PULL_BODY_BYTES;
    case MAIL_CLOSED:
    case MAIL_REOPENED:
        return TRIAGE_BODY_BYTES;
    case MAIL_COMMENT:
        return wanted_of_comment(headers, text);
    default:
        return TRIAGE_WHOLE;
    }
}

gsize triage_wanted(const char *start, gsize length, const char *reporter)
{
    Headers headers = headers_of(start, length);
    if (!is_simple_text(&headers))
        return TRIAGE_WHOLE;
    g_autofree char *encoding_name = headers_raw(&headers, "Content-Transfer-Encoding");
    GMimeContentEncoding encoding = encoding_name
                                        ? g_mime_content_encoding_from_string(encoding_name)
                                        : GMIME_CONTENT_ENCODING_DEFAULT;
    if (encoding == GMIME_CONTENT_ENCODING_UUENCODE)
        return TRIAGE_WHOLE;
    GMimeEncoding decoder;
    g_mime_encoding_init_decode(&decoder, encoding);
    char text[TRIAGE_BODY_BYTES + 8];
    gsize available = MIN(length - headers.length, TRIAGE_BODY_BYTES);
    gsize decoded = g_mime_encoding_step(&decoder, start + headers.length, available, text);
    text[decoded] = '\0';

    MailType type = mail_type_of(text, reporter);
    gboolean saw_too_little =
        available == TRIAGE_BODY_BYTES && strlen(text_skip_space(text)) < FIRST_LINE_BYTES;
    if (type != MAIL_OTHER)
        return wanted_for(type, &headers, text);
    gboolean is_digest =
        memmem(start, headers.length, "Digest, Vol", strlen("Digest, Vol")) != NULL;
    return saw_too_little || is_digest ? TRIAGE_WHOLE : 0;
}
