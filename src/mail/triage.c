#include "mail/triage.h"

#include "base/limits.h"
#include "mail/head.h"
#include "mail/opening.h"

#include <gmime/gmime.h>
#include <string.h>

/* A PR's description and list of files come before its patch. */
#define PULL_BODY_BYTES (8 * KIB)

/* No opening needs more of the first line to be told from the others. */
#define OPENING_BYTES 72

/* Whether the start of the body can be read without GMime. */
static gboolean is_simple_text(const Head *head)
{
    g_autofree char *type = head_raw(head, "Content-Type");
    return !type || (g_ascii_strncasecmp(type, "text/", strlen("text/")) == 0 &&
                     !strcasestr(type, "utf-16"));
}

static gsize wanted_for(Opening opening, const Head *head)
{
    g_autofree char *reply_to = NULL;
    switch (opening) {
    case OPENING_OTHER:
        return 0;
    case OPENING_COMMIT:
        return TRIAGE_COMMIT;
    case OPENING_SUMMARY:
    case OPENING_CREATED:
        return PULL_BODY_BYTES;
    case OPENING_UPDATED: /* it adds only addresses, which a report's own Reply-To gives too */
        reply_to = head_raw(head, "Reply-To");
        return reply_to ? 0 : PULL_BODY_BYTES;
    default:
        return TRIAGE_WHOLE;
    }
}

gsize triage_wanted(const char *start, gsize length)
{
    Head head = head_of(start, length);
    if (!is_simple_text(&head))
        return TRIAGE_WHOLE;
    g_autofree char *encoding_name = head_raw(&head, "Content-Transfer-Encoding");
    GMimeContentEncoding encoding = encoding_name
                                        ? g_mime_content_encoding_from_string(encoding_name)
                                        : GMIME_CONTENT_ENCODING_DEFAULT;
    if (encoding == GMIME_CONTENT_ENCODING_UUENCODE)
        return TRIAGE_WHOLE;
    GMimeEncoding decoder;
    g_mime_encoding_init_decode(&decoder, encoding);
    char text[TRIAGE_BODY_BYTES + 8];
    gsize available = MIN(length - head.length, TRIAGE_BODY_BYTES);
    gsize decoded = g_mime_encoding_step(&decoder, start + head.length, available, text);
    text[decoded] = '\0';

    Opening opening = opening_of(text);
    gboolean saw_too_little =
        available == TRIAGE_BODY_BYTES && strlen(opening_skip_space(text)) < OPENING_BYTES;
    if (opening != OPENING_OTHER)
        return wanted_for(opening, &head);
    gboolean is_digest = memmem(start, head.length, "Digest, Vol", strlen("Digest, Vol")) != NULL;
    return saw_too_little || is_digest ? TRIAGE_WHOLE : 0;
}
