#include "mail/headers.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/person.h"

#include <gmime/gmime.h>
#include <string.h>

#define FIELD_MAX_BYTES (4 * KIB)
#define YEAR_2000 946684800 /* an earlier date comes from a clock that was never set */

static const char *next_line(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', end - line);
    return newline ? newline + 1 : end;
}

/* `name` must have two bytes. A letter's lowest five bits are the same in both cases. */
static guint bucket_of(const char *name)
{
    return ((name[0] & 31) * 5 + (name[1] & 31)) % HEADERS_BUCKETS;
}

Headers headers_of(const char *mail, gsize length)
{
    Headers headers = {.bytes = mail};
    memset(headers.search_from, 0xFF, sizeof headers.search_from);
    const char *end = mail + length, *line = mail;
    for (; line + 1 < end && *line != '\n' && (*line != '\r' || line[1] != '\n');
         line = next_line(line, end)) {
        guint32 *first = &headers.search_from[bucket_of(line)];
        *first = MIN(*first, (gsize)(line - mail));
    }
    headers.length = (line < end ? next_line(line, end) : line) - mail;
    return headers;
}

Headers headers_field(const Headers *headers, const char *name)
{
    const char *start =
        headers->bytes + MIN(headers->search_from[bucket_of(name)], headers->length);
    const char *end = headers->bytes + headers->length;
    gsize name_length = strlen(name);
    for (const char *line = start; line < end; line = next_line(line, end)) {
        if ((gsize)(end - line) <= name_length || line[name_length] != ':' ||
            (memcmp(line, name, name_length) != 0 && /* far faster, and nearly always enough */
             g_ascii_strncasecmp(line, name, name_length) != 0))
            continue;
        const char *stop = next_line(line, end);
        while (stop < end && (*stop == ' ' || *stop == '\t'))
            stop = next_line(stop, end);
        return (Headers){.bytes = line, .length = stop - line};
    }
    return (Headers){.bytes = end};
}

char *headers_raw(const Headers *headers, const char *name)
{
    Headers field = headers_field(headers, name);
    if (field.length == 0)
        return NULL;
    gsize start = strlen(name) + 1;
    char *value = g_strndup(field.bytes + start, MIN(field.length - start, FIELD_MAX_BYTES));
    char *out = value + strcspn(value, "\r\n");
    for (const char *in = out; *in; in++)
        if (*in != '\r' && *in != '\n')
            *out++ = *in;
    *out = '\0';
    return g_strstrip(value);
}

/* GMime joins adjacent base64 words before it decodes them, and stops at the first padding. So
 * each run of words that ends in padding goes to it alone. */
static char *decode(const char *raw)
{
    static Pattern after_padding = PATTERN("=\\?=\\K\\s*(?==\\?)");
    if (!strstr(raw, "=?"))
        return text_one_line(raw);
    g_autofree char *line = text_decode(raw, strlen(raw), NULL);
    g_autoptr(GPtrArray) runs = pattern_split(&after_padding, line);
    g_autoptr(GString) joined = g_string_new(NULL);
    EACH (const char, run, runs) {
        g_autofree char *decoded = g_mime_utils_header_decode_text(NULL, run);
        g_string_append(joined, decoded);
    }
    return text_one_line(joined->str);
}

char *headers_text(const Headers *headers, const char *name)
{
    g_autofree char *raw = headers_raw(headers, name);
    return raw ? decode(raw) : NULL;
}

/* GMime gets no address from "a at b (Name)", "Name <a at b>" or "x[bot] <a@b>". The same pattern
 * reads a plain "Name <a@b>" several times faster. */
static Person *parse_single(const char *value)
{
    static Pattern archived =
        PATTERN("^(?<user>[^\\s<>,]+) at (?<host>[\\w.-]+)(?: \\((?<name>.*)\\))?$");
    static Pattern angled =
        PATTERN("^\"?(?<name>[^<>]*?)\"? *<(?<user>[^\\s<>@]+)(?:@| at )(?<host>[\\w.-]+)>$");
    if (strpbrk(value, "\",(:\\") && !strstr(value, " at ") && !strchr(value, '['))
        return NULL;
    g_autoptr(Match) match = pattern_match(&archived, value);
    if (!match)
        match = pattern_match(&angled, value);
    if (!match)
        return NULL;
    g_autofree char *user = pattern_named_group(match, "user");
    g_autofree char *host = pattern_named_group(match, "host");
    g_autofree char *raw_name = pattern_named_group(match, "name");
    g_autofree char *name = raw_name ? decode(raw_name) : NULL;
    g_autofree char *address = g_strconcat(user, "@", host, NULL);
    return person_new(name, NULL, address);
}

GPtrArray *headers_people(const Headers *headers, const char *name)
{
    g_autofree char *value = headers_raw(headers, name);
    GPtrArray *people = list_new(person_free);
    Person *single = value ? parse_single(value) : NULL;
    if (single)
        g_ptr_array_add(people, single);
    if (single || !value)
        return people;
    g_autofree char *text = text_decode(value, strlen(value), NULL);
    InternetAddressList *list = internet_address_list_parse(NULL, text);
    for (int i = 0; list && i < internet_address_list_length(list); i++) {
        InternetAddress *entry = internet_address_list_get_address(list, i);
        const char *address =
            INTERNET_ADDRESS_IS_MAILBOX(entry)
                ? internet_address_mailbox_get_addr(INTERNET_ADDRESS_MAILBOX(entry))
                : NULL;
        if (address && strchr(address, '@'))
            g_ptr_array_add(people, person_new(internet_address_get_name(entry), NULL, address));
    }
    if (list)
        g_object_unref(list);
    return people;
}

static gint64 parse_date(const char *text)
{
    g_autoptr(GDateTime) date = g_mime_utils_header_decode_date(text);
    gint64 moment = date ? g_date_time_to_unix(date) : 0;
    if (moment < YEAR_2000) /* some scripts write ISO 8601, which GMime does not read */
        moment_parse_iso(text, NULL, &moment);
    return moment >= YEAR_2000 ? moment : 0;
}

gint64 headers_time(const Headers *headers)
{
    g_autofree char *date = headers_raw(headers, "Date");
    gint64 moment = date ? parse_date(date) : 0;
    g_autofree char *received = moment ? NULL : headers_raw(headers, "Received");
    char *stamp = received ? strrchr(received, ';') : NULL;
    return stamp ? parse_date(g_strchug(stamp + 1)) : moment;
}
