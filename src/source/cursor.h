/* What a source remembers between runs: numbers and strings in named groups, kept as text. */
#pragma once

#include "source/file/file_reader.h"

typedef struct {
    GKeyFile *values;
    char *saved; /* the text that the sink has */
    const SourceSink *sink;
} Cursor;

/* Empty if `text` is NULL, damaged, or was made for another URL or user. With no `source` and no
 * `sink`, it is only for looking at. */
Cursor *cursor_open(const char *text, const SourceConfig *source, const SourceSink *sink);
void cursor_free(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_free)

/* Whether `group` exists and was read back to `since`, going by its "since". If not, drops it. */
gboolean cursor_covers(Cursor *cursor, const char *group, gint64 since);
void cursor_drop(Cursor *cursor, const char *group);

/* 0 or NULL if there is no such value. */
gint64 cursor_number(const Cursor *cursor, const char *group, const char *key);
char *cursor_text(const Cursor *cursor, const char *group, const char *key);
Position cursor_position(const Cursor *cursor, const char *group);

/* Setting a text to NULL removes it. */
void cursor_set_number(Cursor *cursor, const char *group, const char *key, gint64 value);
void cursor_set_text(Cursor *cursor, const char *group, const char *key, const char *value);
void cursor_set_position(Cursor *cursor, const char *group, const Position *position);

/* Gives the sink a checkpoint, if anything has changed since the last. */
gboolean cursor_save(Cursor *cursor, GError **error);

/* The same even if nothing has: for mail that was handed over and is not covered yet. */
gboolean cursor_flush(Cursor *cursor, GError **error);
