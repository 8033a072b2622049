/* Preferences as the four columns format, every, at and timezone. For this folder only. */
#pragma once

#include "model/recipient.h"
#include "store/sql.h"

typedef struct {
    char *texts[4]; /* NULL for what is unset */
} PreferenceColumns;

#define PREFERENCE_VALUES(columns)                                                                 \
    TEXT((columns).texts[0]), TEXT((columns).texts[1]), TEXT((columns).texts[2]),                  \
        TEXT((columns).texts[3])

PreferenceColumns preference_columns_of(const Preferences *preferences);
void preference_columns_clear(PreferenceColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PreferenceColumns, preference_columns_clear)

/* A value that is no longer valid, such as a zone that has been renamed, stays unset. */
void preference_columns_read(const Query *row, int first_column, Preferences *preferences);
