#include "mail/triage.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/commit_mail.h"
#include "mail/headers.h"
#include "mail/opening.h"
#include "mail/rewritten_link.h"

#include <gmime/gmime.h>
#include <string.h>

/* A PR's description and list of files come before its patch. */
#define PULL_BODY_BYTES (8 * KIB)

/* GitHub allows a comment 65,536 characters, and any line of it may be a note. */
#define COMMENT_BYTES (64 * KIB)

/* This holds most comments whole, and most commits up to their diff. */
#define USUAL_BYTES (2 * KIB)

#define DECODER_SPARE_BYTES 8

/* Whether the start of the body can be read without GMime. */
static gboolean is_simple_text(const Headers *headers)
{
    static Pattern simple = PATTERN("(?i)^text/(?!html|.*utf-16)");
    g_autofree char *type = headers_raw(headers, "Content-Type");
    return !type || pattern_test(&simple, type);
}

static gsize wanted_for(const Opening *opening, const Headers *headers)
{
    if (opening->problem)
        return TRIAGE_WHOLE;
    switch (opening->type) {
    case MAIL_UNKNOWN:
    case MAIL_OTHER:
    case MAIL_BOT_COMMENT:
        return 0;
    case MAIL_COMMIT:
        return TRIAGE_COMMIT;
    case MAIL_SUMMARY:
    case MAIL_CREATED:
        return PULL_BODY_BYTES;
    case MAIL_UPDATED: /* it adds only addresses, which a report's own Reply-To gives too */
        return headers_field(headers, "Reply-To").length ? 0 : PULL_BODY_BYTES;
    case MAIL_CLOSED:
    case MAIL_REOPENED:
        return USUAL_BYTES;
    case MAIL_COMMENT:
        return COMMENT_BYTES;
    default:
        return TRIAGE_WHOLE;
    }
}

/* `text` must have room for `length` bytes and DECODER_SPARE_BYTES more. */
static void decode_start(GMimeContentEncoding encoding, const char *body, gsize length, char *text)
{
    GMimeEncoding decoder;
    g_mime_encoding_init_decode(&decoder, encoding);
    text[g_mime_encoding_step(&decoder, body, length, text)] = '\0';
}

static gboolean reaches_diff(GMimeContentEncoding encoding, const char *body)
{
    char text[USUAL_BYTES + DECODER_SPARE_BYTES];
    decode_start(encoding, body, USUAL_BYTES, text);
    g_autofree char *clean = text_clean(text, -1);
    return commit_mail_is_complete(clean);
}

/* A banner or a rewritten link may have pushed the opening anywhere within OPENING_BYTES. */
static gsize wanted_of_changed_mail(const char *start, const Headers *headers, const char *reporter)
{
    g_autofree char *clean = text_clean(start, -1);
    g_autofree char *restored = rewritten_link_restore_all(clean);
    Opening opening = opening_find(restored ? restored : clean, headers, reporter);
    gsize wanted = wanted_for(&opening, headers);
    return wanted >= TRIAGE_COMMIT ? wanted : wanted + OPENING_BYTES;
}

gsize triage_wanted(const Headers *headers, gsize length, const char *reporter)
{
    if (!is_simple_text(headers))
        return TRIAGE_WHOLE;
    g_autofree char *encoding_name = headers_raw(headers, "Content-Transfer-Encoding");
    GMimeContentEncoding encoding = encoding_name
                                        ? g_mime_content_encoding_from_string(encoding_name)
                                        : GMIME_CONTENT_ENCODING_DEFAULT;
    if (encoding == GMIME_CONTENT_ENCODING_UUENCODE)
        return TRIAGE_WHOLE;
    const char *body = headers->bytes + headers->length;
    gsize available = length - headers->length;
    char text[OPENING_BYTES + DECODER_SPARE_BYTES];
    decode_start(encoding, body, MIN(available, TRIAGE_BODY_BYTES), text);
    if (mail_type_of(text, reporter) != MAIL_UNKNOWN) {
        Opening opening = opening_find(text, headers, reporter);
        gboolean is_usual =
            !opening.problem &&
            (available < USUAL_BYTES ? opening.type == MAIL_COMMIT || opening.type == MAIL_COMMENT
                                     : opening.type == MAIL_COMMIT && reaches_diff(encoding, body));
        return is_usual ? USUAL_BYTES : wanted_for(&opening, headers);
    }
    decode_start(encoding, body, MIN(available, OPENING_BYTES), text);
    return wanted_of_changed_mail(text, headers, reporter);
}
