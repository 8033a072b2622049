/* Reads the columns of `causes` that name a cause in a list. For this folder only. */
#pragma once

#include "base/text.h"
#include "model/cause.h"
#include "store/sql.h"

#define SITE_CAUSE "causes.id, kind, summary, test, file, line"

static inline Cause *site_cause_read(const Query *row, int column)
{
    int kind = text_choice(sql_peek(row, column + 1), cause_kind_names);
    Cause *cause = cause_new(kind < 0 ? KIND_UNKNOWN : kind);
    cause->id = sql_text(row, column);
    cause->summary = sql_text(row, column + 2);
    cause->test = sql_text(row, column + 3);
    cause->file = sql_text(row, column + 4);
    cause->line = sql_int(row, column + 5);
    return cause;
}
