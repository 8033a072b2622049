/* What a source remembers between runs: numbers and strings in named groups, stored as text. */
#pragma once

#include "config/config.h"
#include "source/file/file_reader.h"

typedef struct {
    GKeyFile *values;
    char *saved; /* the text that the sink has stored */
    const SourceSink *sink;
} Cursor;

/* The arguments of source_read, as each kind of source gets them. */
typedef struct {
    const SourceConfig *source;
    Cursor *cursor;
    gint64 since;
    gint64 now;
} SourceRequest;

/* The cursor is empty if `text` is NULL or damaged, or was made for another URL or user. To only
 * inspect a cursor, pass NULL for `source` and `sink`. */
Cursor *cursor_open(const char *text, const SourceConfig *source, const SourceSink *sink);
void cursor_free(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_free)

/* Drops `group` if its "since" is later than `since`, because older mail is then wanted. Returns
 * TRUE if the group still exists. */
gboolean cursor_covers(Cursor *cursor, const char *group, gint64 since);
void cursor_drop(Cursor *cursor, const char *group);

/* These return 0 or NULL if there is no such value. */
gint64 cursor_number(const Cursor *cursor, const char *group, const char *key);
char *cursor_text(const Cursor *cursor, const char *group, const char *key);
MboxPosition cursor_position(const Cursor *cursor, const char *group);

/* Setting a text to NULL removes it. */
void cursor_set_number(Cursor *cursor, const char *group, const char *key, gint64 value);
void cursor_set_text(Cursor *cursor, const char *group, const char *key, const char *value);
void cursor_set_position(Cursor *cursor, const char *group, const MboxPosition *position);

/* Gives the sink a checkpoint, if the cursor has changed since the last one. */
gboolean cursor_save(Cursor *cursor, GError **error);

/* Gives the sink a checkpoint in any case, so that it stores the mail that it has received. */
gboolean cursor_flush(Cursor *cursor, GError **error);

/* Saves a wait that the server has asked for, so that it holds across runs. It lasts `seconds`, or
 * a day if that is less. */
void cursor_pause(Cursor *cursor, gint64 now, gint64 seconds);

/* Fails with ERROR_TEMPORARY until that wait is over. */
gboolean cursor_check_pause(Cursor *cursor, gint64 now, GError **error);
