#include "source/source.h"

#include "base/progress.h"
#include "source/folder.h"
#include "source/local_file.h"

static gboolean is_folder(const char *path)
{
    return g_strcmp0(path, "-") != 0 && g_file_test(path, G_FILE_TEST_IS_DIR);
}

gboolean source_read(const SourceConfig *source, const char *cursor, gint64 since,
                     const SourceSink *sink, GError **error)
{
    g_autoptr(Cursor) opened = cursor_open(cursor, source, sink);
    gboolean good = (is_folder(source->account.url) ? folder_read : local_file_read)(source, opened,
                                                                                     since, error);
    progress_end();
    return good;
}

char *source_check(const SourceConfig *source, GError **error)
{
    const char *path = source->account.url;
    return (is_folder(path) ? folder_check : local_file_check)(path, error);
}

char *source_describe_cursor(const char *cursor)
{
    g_autoptr(Cursor) opened = cursor_open(cursor, NULL, NULL);
    char *words = local_file_describe(opened);
    words = words ? words : folder_describe(opened);
    return words ? words : g_strdup("at the start");
}
