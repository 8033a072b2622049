#include "source/source.h"

#include "base/error.h"
#include "base/progress.h"
#include "base/url.h"
#include "source/archive/pipermail.h"
#include "source/file/folder.h"
#include "source/file/local_file.h"
#include "source/imap/imap.h"

#include <string.h>

typedef struct {
    gboolean (*read)(const SourceRequest *request, GError **error);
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
    const char *scheme = url_scheme(url);
    if (!scheme) {
        gboolean is_folder = strcmp(url, "-") != 0 && g_file_test(url, G_FILE_TEST_IS_DIR);
        return &kinds[is_folder ? FOLDER : LOCAL_FILE];
    }
    if (g_str_equal(scheme, "imap") || g_str_equal(scheme, "imaps"))
        return &kinds[IMAP];
    if (g_str_equal(scheme, "http") || g_str_equal(scheme, "https"))
        return &kinds[PIPERMAIL];
    error_set(error, ERROR_NO_INPUT,
              "cannot read %s:// URLs; give a path, or an https://, imaps:// or imap:// URL",
              scheme);
    return NULL;
}

gboolean source_read(const SourceConfig *source, const char *cursor, gint64 since, gint64 now,
                     const SourceSink *sink, GError **error)
{
    const SourceKind *kind = kind_of(source->account.url, error);
    g_autoptr(Cursor) opened = cursor_open(cursor, source, sink);
    gboolean good = kind && kind->read(&(SourceRequest){source, opened, since, now}, error);
    sink_restore_error(error ? *error : NULL);
    progress_end();
    return good;
}

gboolean source_is_web_archive(const SourceConfig *source)
{
    return kind_of(source->account.url, NULL) == &kinds[PIPERMAIL];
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
