#include "export/rows.h"

#include "base/csv.h"
#include "base/list.h"
#include "base/text.h"
#include "export/mboxrd.h"
#include "store/mails.h"
#include "store/queries.h"
#include "view/json_model.h"
#include "view/load.h"
#include "view/note_card.h"
#include "view/privacy.h"

/* Each column is a key of the JSON row, or a key within one. New ones go at the end. */
static const struct {
    const char *name;
    const char *key;
    const char *inner;
} columns[] = {
    {"time", "time", NULL},
    {"pr", "pr", NULL},
    {"title", "title", NULL},
    {"author", "author", "name"},
    {"login", "author", "login"},
    {"builder", "builder", NULL},
    {"worker", "worker", NULL},
    {"number", "number", NULL},
    {"step", "step", NULL},
    {"id", "id", NULL},
    {"kind", "kind", NULL},
    {"summary", "summary", NULL},
    {"test", "test", NULL},
    {"file", "file", NULL},
    {"line", "line", NULL},
    {"verdict", "verdict", NULL},
    {"reason", "reason", NULL},
    {"resolution", "resolution", NULL},
    {"resolved_by_pr", "resolved_by", "pr"},
    {"resolved_by_commit", "resolved_by", "commit"},
    {"resolved_time", "resolved_by", "time"},
    {"recovery", "recovery", "state"},
    {"recovery_time", "recovery", "time"},
    {"blamed", "blamed", NULL},
    {"url", "url", NULL},
    {"pr_url", "pr_url", NULL},
    {"log_url", "log_url", NULL},
    {"incident", "incident", NULL},
    {"state", "state", NULL},
    {"culprit", "culprit", NULL},
    {"commit", "commit", NULL},
    {"notes", "notes", NULL},
};

static void move_member(cJSON *row, const char *new_key, cJSON *from, const char *key)
{
    json_put(row, new_key, cJSON_DetachItemFromObjectCaseSensitive(from, key));
}

static void move_members(cJSON *row, cJSON *from)
{
    while (from->child) {
        cJSON *member = cJSON_DetachItemViaPointer(from, from->child);
        cJSON_AddItemToArray(row, member); /* it keeps its key */
    }
}

/* The digest's JSON for this one report, flattened, so that the two share their keys. */
static cJSON *row_of(const Report *report, const Failure *filed, GTimeZone *zone)
{
    Failure *alone = failure_new_like(filed, report);
    g_autoptr(cJSON) failure = json_failure(alone, zone);
    g_autoptr(cJSON) build = json_build(report, alone->pull);
    g_autoptr(cJSON) pull = json_pull(alone->pull);
    note_card_put_json(failure, failure_incident(alone));
    failure_free(alone);

    cJSON *row = cJSON_CreateObject();
    move_member(row, "pr", pull, "number");
    move_member(row, "pr_url", pull, "url");
    move_members(row, pull);
    move_members(row, build);
    move_members(row, failure);
    privacy_mask(row);
    return row;
}

static char *cell_of(const cJSON *value)
{
    if (cJSON_IsNumber(value))
        return g_strdup_printf("%.0f", value->valuedouble);
    if (!cJSON_IsArray(value) && !cJSON_IsObject(value))
        return g_strdup(cJSON_IsString(value) ? value->valuestring
                        : cJSON_IsTrue(value) ? value->string
                                              : "");
    g_autoptr(GPtrArray) parts = list_new(g_free);
    for (const cJSON *member = value->child; member; member = member->next) {
        g_autofree char *part = cell_of(member);
        if (*part)
            g_ptr_array_add(parts, g_steal_pointer(&part));
    }
    return list_join(parts, cJSON_IsArray(value) ? "; " : " ");
}

/* A NULL `row` gives the heading. */
static void write_csv_row(const cJSON *row, FILE *out)
{
    g_autoptr(GPtrArray) cells = list_new(g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(row, columns[i].key);
        if (columns[i].inner)
            value = cJSON_GetObjectItemCaseSensitive(value, columns[i].inner);
        g_ptr_array_add(cells, row ? cell_of(value) : g_strdup(columns[i].name));
    }
    g_autoptr(GString) line = g_string_new(row ? "" : TEXT_BOM); /* or Excel guesses an encoding */
    csv_append_row(line, (const char *const *)cells->pdata, cells->len);
    fputs(line->str, out);
}

typedef struct {
    const Context *context;
    ExportFormat format;
    const Filter *filter;
    FILE *out;
} ReportWriter;

static void write_report(const ReportWriter *writer, const Report *report, const Failure *failure)
{
    if (writer->format == EXPORT_MBOX) {
        g_autoptr(GPtrArray) mails = mails_of_report(writer->context->store, report->serial);
        EACH (const KeptMail, mail, mails)
            mboxrd_write(&mail->raw, writer->out);
        return;
    }
    g_autoptr(cJSON) row = row_of(report, failure, writer->context->config->digest.timezone);
    if (writer->format == EXPORT_CSV) {
        write_csv_row(row, writer->out);
    } else {
        g_autofree char *line = json_print(row, FALSE);
        fputs(line, writer->out);
    }
}

static gboolean write_part(const Selection *part, gpointer data, G_GNUC_UNUSED GError **error)
{
    const ReportWriter *writer = data;
    g_autoptr(Digest) digest = digest_filter(part, SPAN_WINDOW, writer->filter);
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_autoptr(GHashTable) most_urgent = g_hash_table_new(NULL, NULL);
    EACH (Failure, failure, digest->failures) {
        EACH (Report, report, failure->reports) {
            if (g_hash_table_contains(most_urgent, report))
                continue;
            g_hash_table_insert(most_urgent, report, failure);
            g_ptr_array_add(reports, report);
        }
    }
    list_sort(reports, report_compare);
    EACH (const Report, report, reports)
        if (!ferror(writer->out))
            write_report(writer, report, g_hash_table_lookup(most_urgent, report));
    return !ferror(writer->out);
}

gboolean rows_write(const Context *context, ExportFormat format, const Window *window,
                    const Filter *filter, FILE *out, GError **error)
{
    if (format == EXPORT_CSV)
        write_csv_row(NULL, out);
    g_autoptr(GArray) serials = queries_for_filter(context->store, window, filter);
    return load_in_parts(context, window, serials, write_part,
                         &(ReportWriter){context, format, filter, out}, error) ||
           ferror(out);
}
