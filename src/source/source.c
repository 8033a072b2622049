#include "source/source.h"

#include "base/error.h"
#include "base/pattern.h"
#include "base/progress.h"
#include "source/archive/pipermail.h"
#include "source/file/folder.h"
#include "source/file/local_file.h"
#include "source/imap/imap.h"

#include <string.h>

typedef struct {
    gboolean (*read)(const SourceConfig *source, Cursor *cursor, gint64 since, GError **error);
    char *(*check)(const SourceConfig *source, GError **error);
    char *(*describe)(const Cursor *cursor);
} SourceKind;

enum { IMAP, PIPERMAIL, FOLDER, LOCAL_FILE };

static const SourceKind kinds[] = {
    [IMAP] = {imap_read, imap_check, imap_describe},
    [PIPERMAIL] = {pipermail_read, pipermail_check, pipermail_describe},
    [FOLDER] = {folder_read, folder_check, folder_describe},
    [LOCAL_FILE] = {local_file_read, local_file_check, local_file_describe},
};

static const SourceKind *kind_of(const char *url, GError **error)
{
    static Pattern imap = PATTERN("(?i)^imaps?://"), web = PATTERN("(?i)^https?://"),
                   other = PATTERN("^(\\w+)://");
    if (pattern_test(&imap, url))
        return &kinds[IMAP];
    if (pattern_test(&web, url))
        return &kinds[PIPERMAIL];
    g_autofree char *scheme = pattern_capture(&other, url, 1);
    if (scheme) {
        error_set(error, ERROR_NO_INPUT,
                  "cannot read %s:// URLs; give a path, or an https://, imaps:// or imap:// URL",
                  scheme);
        return NULL;
    }
    return &kinds[strcmp(url, "-") != 0 && g_file_test(url, G_FILE_TEST_IS_DIR) ? FOLDER
                                                                                : LOCAL_FILE];
}

gboolean source_read(const SourceConfig *source, const char *cursor, gint64 since,
                     const SourceSink *sink, GError **error)
{
    const SourceKind *kind = kind_of(source->account.url, error);
    g_autoptr(Cursor) opened = cursor_open(cursor, source, sink);
    gboolean good = kind && kind->read(source, opened, since, error);
    progress_end();
    return good;
}

char *source_check(const SourceConfig *source, GError **error)
{
    const SourceKind *kind = kind_of(source->account.url, error);
    return kind ? kind->check(source, error) : NULL;
}

char *source_describe_cursor(const char *cursor)
{
    g_autoptr(Cursor) opened = cursor_open(cursor, NULL, NULL);
    char *words = NULL;
    for (gsize i = 0; !words && i < G_N_ELEMENTS(kinds); i++)
        words = kinds[i].describe(opened);
    return words ? words : g_strdup("at the start");
}
