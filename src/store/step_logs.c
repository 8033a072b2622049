#include "store/step_logs.h"

#include "base/list.h"
#include "store/sql.h"

#define SYMPTOM_FIELDS 3

void step_logs_put(Store *store, gint64 builder, StepLog *log, gint64 time)
{
    g_autoptr(GBytes) kept = g_steal_pointer(&log->text);
    if (!kept) {
        sql_run(store, "UPDATE step_logs SET used = ?1 WHERE key = ?2 AND used < ?1", NUMBER(time),
                NUMBER(log->key));
        return;
    }
    sql_run(store, "INSERT INTO step_logs (builder, used, is_cut, log) VALUES (?, ?, ?, ?)",
            NUMBER(builder), NUMBER(time), NUMBER(log->is_cut),
            PACKED(g_bytes_get_data(kept, NULL), g_bytes_get_size(kept)));
    log->key = sqlite3_last_insert_rowid(store->db);
    step_logs_put_symptoms(store, log);
}

StepLog *step_logs_get(Store *store, gint64 key)
{
    g_auto(Query) row = sql_query(
        store, "SELECT is_cut, has_more, ran_tests, symptoms FROM step_logs WHERE key = ?",
        NUMBER(key));
    if (!sql_next(&row))
        return NULL;
    StepLog *log = build_log_new();
    log->key = key;
    log->is_cut = sql_int(&row, 0);
    log->has_more = sql_int(&row, 1);
    log->ran_tests = sql_int(&row, 2);
    g_auto(GStrv) lines = g_strsplit(sql_peek(&row, 3), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", SYMPTOM_FIELDS);
        if (g_strv_length(fields) != SYMPTOM_FIELDS)
            continue;
        Symptom symptom = {g_strdup(fields[0]), *fields[2] ? g_strdup(fields[2]) : NULL,
                           *fields[1] == '1'};
        g_ptr_array_add(log->symptoms, g_memdup2(&symptom, sizeof symptom));
    }
    return log;
}

GBytes *step_logs_text(Store *store, gint64 key, char **builder)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT log, name FROM step_logs CROSS JOIN builders ON builders.key = builder WHERE step_logs.key = ?",
        NUMBER(key));
    if (!sql_next(&row))
        return NULL;
    if (builder)
        *builder = sql_text(&row, 1);
    return sql_unpack(&row, 0);
}

gint64 step_logs_next(Store *store, gint64 key)
{
    return sql_value(store, "SELECT min(key) FROM step_logs WHERE key > ?", NUMBER(key));
}

void step_logs_put_symptoms(Store *store, const StepLog *log)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (const Symptom, symptom, log->symptoms)
        g_string_append_printf(text, "%s %d %s\n", symptom->id, symptom->is_vague,
                               symptom->test ? symptom->test : "");
    sql_run(store, "UPDATE step_logs SET (has_more, ran_tests, symptoms) = (?, ?, ?) WHERE key = ?",
            NUMBER(log->has_more), NUMBER(log->ran_tests), TEXT(text->str), NUMBER(log->key));
}

void step_logs_prune(Store *store, gint64 horizon)
{
    sql_run(store, "DELETE FROM step_logs WHERE used < ?", NUMBER(horizon));
}
