#include "source/archive/pipermail.h"

#include "base/error.h"
#include "base/html.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/url.h"
#include "source/archive/archive_period.h"
#include "source/archive/remote_file.h"

#include <string.h>

#define INDEX_GROUP "index"
#define FILE_GROUP "remote file"
#define ZONE_MARGIN DAY /* periods follow the server's zone, which it does not tell */
#define OPEN_PERIODS 2  /* how many of the newest periods are never closed */
#define LATE_MAIL WEEK  /* how long after its end an older period may still get mail */

/* An export may have any name, but then a query says which mails it holds. */
static gboolean names_one_file(const char *url)
{
    static Pattern file =
        PATTERN("(?i)^[^/]*+//[^?#]*/(?:(?:[^/?#]*\\.(?:txt|gz|mbox|eml)|\\d+\\.html)"
                "(?:[?#]|$)|(?!index\\.html)[^/?#]++\\?)");
    return pattern_test(&file, url);
}

static char *base_of(const char *url)
{
    static Pattern page = PATTERN("(?:/index\\.html)?/*(?:[?#].*)?\\z");
    g_autofree char *folder = pattern_replace(&page, url, "");
    return g_strconcat(folder, "/", NULL);
}

static gboolean is_needed(const ArchivePeriod *period, gint64 since)
{
    return period->end + ZONE_MARGIN > since;
}

/* Stores the needed links in the cursor, for use while the index page is unchanged. */
static void remember_index(Cursor *cursor, const GPtrArray *periods, gint64 since)
{
    g_autoptr(GString) links = g_string_new(NULL);
    EACH (const ArchivePeriod, period, periods)
        if (is_needed(period, since))
            g_string_append_printf(links, "href=%s.txt%s>", period->name,
                                   period->gzipped ? ".gz" : "");
    cursor_set_text(cursor, INDEX_GROUP, "links", links->str);
    cursor_set_number(cursor, INDEX_GROUP, "since", since);
}

/* The cursor holds "href=FILE>" for each link. Returns NULL if it holds no index. */
static GPtrArray *remembered_periods(const Cursor *cursor)
{
    g_autofree char *text = cursor_text(cursor, INDEX_GROUP, "links");
    g_auto(GStrv) links = text ? g_strsplit_set(text, "=>", -1) : NULL;
    return links ? archive_period_list(links, "http://archive/") : NULL;
}

static GPtrArray *read_index(ArchiveClient *client, const char *base, gint64 since, GError **error)
{
    cursor_covers(client->cursor, INDEX_GROUP, since);
    g_auto(HttpAnswer) answer = {0};
    g_autoptr(GError) failure = NULL;
    while (!archive_client_get(client, (HttpRequest){.url = base}, INDEX_GROUP, 0, &answer,
                               &failure)) {
        http_answer_clear(&answer);
        if (!archive_client_retry(client, &failure)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
    GPtrArray *known =
        answer.status == STATUS_UNCHANGED ? remembered_periods(client->cursor) : NULL;
    if (known)
        return known;
    g_auto(GStrv) links = html_links(answer.body->str);
    g_autoptr(GPtrArray) periods = archive_period_list(links, base);
    if (periods->len == 0 && !strstr(answer.body->str, "there are no archives")) {
        g_autofree char *shown = url_without_login(base);
        error_set(error, ERROR_DATA,
                  "%s links no archive files; give the list's index page, such as "
                  "https://HOST/pipermail/LIST/",
                  shown);
        return NULL;
    }
    remember_index(client->cursor, periods, since);
    archive_client_remember(client, INDEX_GROUP, base, &answer);
    return g_steal_pointer(&periods);
}

static gboolean is_error(const GError *error, ErrorCode code)
{
    return g_error_matches(error, BOTDIGEST_ERROR, (int)code);
}

/* Returns TRUE if the other files can still be read after `error`. */
static gboolean concerns_one_file(const GError *error)
{
    return is_error(error, ERROR_NO_INPUT) || is_error(error, ERROR_DATA) ||
           is_error(error, ERROR_DENIED) || is_error(error, ERROR_REFUSED);
}

/* The server makes the .gz from the .txt each night. So most mail is read from the smaller .gz, and
 * the rest from the end of the .txt. Either file may be missing, and the .gz may be half
 * written. */
static gboolean read_files(ArchiveClient *client, const char *base, const ArchivePeriod *period,
                           gint64 since, GError **error)
{
    g_autofree char *text = g_strconcat(base, period->name, ".txt", NULL);
    g_autofree char *gzip = g_strconcat(text, ".gz", NULL);
    g_autoptr(GError) gzip_failure = NULL, text_failure = NULL;
    gboolean gzip_first =
        period->gzipped && (!cursor_position(client->cursor, period->name).count ||
                            cursor_number(client->cursor, period->name, "gz_only"));
    if (gzip_first && !remote_file_read(client, gzip, period->name, since, &gzip_failure) &&
        !concerns_one_file(gzip_failure))
        return error_propagate(error, g_steal_pointer(&gzip_failure));
    gboolean good = remote_file_read(client, text, period->name, since, &text_failure);
    gboolean gzip_only = period->gzipped && (is_error(text_failure, ERROR_NO_INPUT) ||
                                             is_error(text_failure, ERROR_DENIED));
    if (good || gzip_only)
        cursor_set_number(client->cursor, period->name, "gz_only", gzip_only);
    if (gzip_only && !gzip_first)
        return remote_file_read(client, gzip, period->name, since, error);
    GError **failure = gzip_only ? &gzip_failure : &text_failure;
    return error_propagate(error, g_steal_pointer(failure));
}

static gboolean read_period(ArchiveClient *client, const char *base, const ArchivePeriod *period,
                            gboolean open, gint64 since, GError **error)
{
    Cursor *cursor = client->cursor;
    if (since <= period->start - ZONE_MARGIN)
        since = 0; /* the whole period is read, so an earlier `since` need not read it again */
    if (cursor_covers(cursor, period->name, since) && cursor_number(cursor, period->name, "closed"))
        return TRUE;
    gboolean is_over = !open && period->end + LATE_MAIL < archive_client_now(client);
    g_autoptr(GError) failure = NULL;
    if (!read_files(client, base, period, since, &failure)) {
        /* An old period that stays unreadable must not fail every run, and hold every edition. */
        gboolean is_lost = is_over && concerns_one_file(failure);
        gboolean was_lost = is_lost && cursor_number(cursor, period->name, "unreadable");
        if (is_lost)
            cursor_set_number(cursor, period->name, "unreadable", TRUE);
        if (was_lost && client->is_configured)
            g_message("%s", failure->message);
        return (was_lost && client->is_configured) ||
               error_propagate(error, g_steal_pointer(&failure));
    }
    cursor_set_text(cursor, period->name, "unreadable", NULL);
    if (is_over) {
        archive_client_remember(client, period->name, NULL, NULL);
        cursor_set_number(cursor, period->name, "closed", TRUE);
    }
    return TRUE;
}

static gboolean read_archive(ArchiveClient *client, const char *base, gint64 since, GError **error)
{
    g_autoptr(GPtrArray) periods = read_index(client, base, since, error);
    if (!periods)
        return FALSE;
    g_autoptr(GError) first_failure = NULL;
    for (guint i = 0; i < periods->len; i++) {
        const ArchivePeriod *period = periods->pdata[i];
        GError *failure = NULL;
        if (!is_needed(period, since) ||
            read_period(client, base, period, i + OPEN_PERIODS >= periods->len, since, &failure))
            continue;
        if (!concerns_one_file(failure))
            return error_propagate(error, failure);
        error_keep_first(&first_failure, failure);
    }
    if (!cursor_save(client->cursor, error))
        return FALSE;
    return error_propagate(error, g_steal_pointer(&first_failure));
}

gboolean pipermail_read(const SourceRequest *request, GError **error)
{
    const SourceConfig *source = request->source;
    Cursor *cursor = request->cursor;
    const char *url = source->account.url;
    g_auto(ArchiveClient) client = archive_client_new(&source->account, cursor, request->now);
    client.is_configured = source->name != NULL;
    g_autofree char *base = base_of(url);
    if (!names_one_file(url))
        return read_archive(&client, base, request->since, error);
    cursor_covers(cursor, FILE_GROUP, request->since);
    client.needs_mail = !client.is_configured;
    return remote_file_read(&client, url, FILE_GROUP, request->since, error);
}

char *pipermail_check(const SourceConfig *source, GError **error)
{
    static const SourceSink no_sink = {0};
    const char *url = source->account.url;
    g_autoptr(Cursor) cursor = cursor_open(NULL, source, &no_sink);
    g_auto(ArchiveClient) client = archive_client_new(&source->account, cursor, 0);
    if (names_one_file(url)) {
        g_auto(HttpAnswer) answer = {0};
        HttpRequest request = {.url = url, .stop_after = 1};
        gboolean good = archive_client_get(&client, request, FILE_GROUP, 0, &answer, error);
        return good ? g_strdup("the file is there") : NULL;
    }
    g_autofree char *base = base_of(url);
    g_autoptr(GPtrArray) periods = read_index(&client, base, 0, error);
    if (!periods || periods->len == 0)
        return periods ? g_strdup("the archive is empty") : NULL;
    return g_strdup_printf("the archive holds %u period%s, up to %s", periods->len,
                           text_plural(periods->len),
                           ((const ArchivePeriod *)periods->pdata[periods->len - 1])->name);
}

char *pipermail_describe(const Cursor *cursor)
{
    g_autoptr(GPtrArray) periods = remembered_periods(cursor);
    const char *newest = FILE_GROUP;
    g_autoptr(GString) unreadable = g_string_new(NULL);
    for (guint i = 0; periods && i < periods->len; i++) {
        const ArchivePeriod *period = periods->pdata[i];
        if (cursor_position(cursor, period->name).count)
            newest = period->name;
        if (cursor_number(cursor, period->name, "unreadable"))
            g_string_append_printf(unreadable, "%s%s",
                                   unreadable->len ? ", " : ", but could not read ", period->name);
    }
    guint64 count = cursor_position(cursor, newest).count;
    return count ? g_strdup_printf("up to mail %" G_GUINT64_FORMAT " of %s%s", count,
                                   periods ? newest : "the file", unreadable->str)
                 : NULL;
}
