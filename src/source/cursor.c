#include "source/cursor.h"

#include "base/error.h"
#include "base/moment.h"
#include "base/text.h"

#define OWNER_DIGITS 16
#define PAUSE_GROUP "server"
#define LONGEST_PAUSE DAY

Cursor *cursor_open(const char *text, const SourceConfig *source, const SourceSink *sink)
{
    Cursor *cursor = g_new(Cursor, 1);
    *cursor = (Cursor){g_key_file_new(), g_strdup(text), sink};
    gboolean loaded =
        text && g_key_file_load_from_data(cursor->values, text, -1, G_KEY_FILE_NONE, NULL);
    if (!source)
        return cursor;
    g_autofree char *identity = g_strconcat(source->account.url, " ", source->account.user, NULL);
    g_autofree char *owner = text_hash(identity, OWNER_DIGITS);
    g_autofree char *stored_owner = cursor_text(cursor, "cursor", "owner");
    if (!loaded || g_strcmp0(owner, stored_owner) != 0) {
        g_key_file_unref(cursor->values);
        cursor->values = g_key_file_new();
        cursor_set_text(cursor, "cursor", "owner", owner);
    }
    return cursor;
}

void cursor_free(Cursor *cursor)
{
    g_key_file_unref(cursor->values);
    g_free(cursor->saved);
    g_free(cursor);
}

gboolean cursor_covers(Cursor *cursor, const char *group, gint64 since)
{
    if (since < cursor_number(cursor, group, "since"))
        cursor_drop(cursor, group);
    return g_key_file_has_group(cursor->values, group);
}

void cursor_drop(Cursor *cursor, const char *group)
{
    g_key_file_remove_group(cursor->values, group, NULL);
}

gint64 cursor_number(const Cursor *cursor, const char *group, const char *key)
{
    return g_key_file_get_int64(cursor->values, group, key, NULL);
}

char *cursor_text(const Cursor *cursor, const char *group, const char *key)
{
    return g_key_file_get_string(cursor->values, group, key, NULL);
}

MboxPosition cursor_position(const Cursor *cursor, const char *group)
{
    return (MboxPosition){cursor_number(cursor, group, "count"),
                          cursor_number(cursor, group, "last"), cursor_number(cursor, group, "end"),
                          cursor_number(cursor, group, "mark")};
}

void cursor_set_number(Cursor *cursor, const char *group, const char *key, gint64 value)
{
    g_key_file_set_int64(cursor->values, group, key, value);
}

void cursor_set_text(Cursor *cursor, const char *group, const char *key, const char *value)
{
    if (value)
        g_key_file_set_string(cursor->values, group, key, value);
    else
        g_key_file_remove_key(cursor->values, group, key, NULL);
}

void cursor_set_position(Cursor *cursor, const char *group, const MboxPosition *position)
{
    cursor_set_number(cursor, group, "count", (gint64)position->count);
    cursor_set_number(cursor, group, "last", (gint64)position->last);
    cursor_set_number(cursor, group, "end", (gint64)position->end);
    cursor_set_number(cursor, group, "mark", (gint64)position->checksum);
}

/* GKeyFile adds empty lines as it goes, which would make equal cursors differ. */
static char *to_text(const Cursor *cursor)
{
    char *text = g_key_file_to_data(cursor->values, NULL, NULL), *out = text;
    for (const char *in = text; *in; in++)
        if (*in != '\n' || (out > text && out[-1] != '\n'))
            *out++ = *in;
    *out = '\0';
    return text;
}

gboolean cursor_save(Cursor *cursor, GError **error)
{
    g_autofree char *text = to_text(cursor);
    return g_strcmp0(text, cursor->saved) == 0 || cursor_flush(cursor, error);
}

gboolean cursor_flush(Cursor *cursor, GError **error)
{
    text_replace(&cursor->saved, to_text(cursor));
    return sink_checkpoint(cursor->sink, cursor->saved, error);
}

void cursor_pause(Cursor *cursor, gint64 now, gint64 seconds)
{
    cursor_set_number(cursor, PAUSE_GROUP, "not_before", now + MIN(seconds, LONGEST_PAUSE));
    cursor_save(cursor, NULL); /* the caller reports the server's answer */
}

gboolean cursor_check_pause(Cursor *cursor, gint64 now, GError **error)
{
    gint64 until = cursor_number(cursor, PAUSE_GROUP, "not_before");
    gboolean clock_was_set_back = until - now > 2 * LONGEST_PAUSE;
    if (now >= until || clock_was_set_back) {
        cursor_drop(cursor, PAUSE_GROUP);
        return TRUE;
    }
    g_autofree char *time = moment_iso(until);
    return error_set(error, ERROR_TEMPORARY,
                     "the server asked us to stay away until %s; try again then", time);
}
