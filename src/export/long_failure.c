#include "export/long_failure.h"

#include "base/list.h"
#include "base/outfile.h"
#include "store/exports.h"
#include "view/json.h"

#include "view/pull_model.h"
#include "view/weeks.h"

#include <string.h>

#define REPORTS_AT_ONCE 1000

typedef struct {
    const Context *context;
    FILE *out;
    GHashTable *waiting; /* the set of the serials of the reports that are still to be printed */
    gboolean has_printed;
    cJSON *rest;          /* the JSON so far, without its PRs; NULL for text */
    GHashTable *builders; /* a name to its BuilderTotal */
} Printer;

typedef struct {
    Counts counts;
    cJSON *json; /* borrowed from the rest */
} BuilderTotal;

static GArray *reports_of(const Context *context, const char *id)
{
    return evidence_chosen(context->store, &(ReportQuery){WINDOW_ALL, .id = id});
}

gboolean long_failure_applies(const Context *context, const char *id)
{
    g_autoptr(GArray) serials = reports_of(context, id);
    return serials->len > REPORTS_AT_ONCE;
}

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static void move_items(cJSON *to, cJSON *from)
{
    while (from->child)
        cJSON_AddItemToArray(to, cJSON_DetachItemViaPointer(from, from->child));
}

/* A later week describes an incident as it was later. */
static void merge_incidents(cJSON *all, cJSON *more)
{
    for (cJSON *old = all->child, *next; old; old = next) {
        next = old->next;
        const cJSON *again = more->child;
        while (again && !cJSON_Compare(member(old, "id"), member(again, "id"), TRUE))
            again = again->next;
        if (again)
            cJSON_Delete(cJSON_DetachItemViaPointer(all, old));
    }
    move_items(all, more);
}

/* Takes `json`, which describes the builder in one week. */
static void merge_builder(Printer *printer, const DigestBuilder *builder, cJSON *json)
{
    BuilderTotal *total = g_hash_table_lookup(printer->builders, builder->name);
    if (!total) {
        total = g_new(BuilderTotal, 1);
        *total = (BuilderTotal){builder->counts, json};
        cJSON_AddItemToArray(member(printer->rest, "builders"), json);
        g_hash_table_insert(printer->builders, g_strdup(builder->name), total);
        return;
    }
    total->counts.reports += builder->counts.reports;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        total->counts.verdicts[verdict] += builder->counts.verdicts[verdict];
    g_autoptr(cJSON) sums = cJSON_CreateObject();
    json_put_counts(sums, &total->counts);
    for (const cJSON *sum = sums->child; sum; sum = sum->next)
        cJSON_SetNumberValue(member(total->json, sum->string), sum->valuedouble);
    move_items(member(total->json, "prs"), member(json, "prs"));
    cJSON_Delete(json);
}

static void print_json(Printer *printer, const View *view)
{
    g_autoptr(cJSON) week = json_digest(view);
    g_autoptr(cJSON) prs = cJSON_DetachItemFromObjectCaseSensitive(week, "prs");
    for (const cJSON *pull = prs->child; pull; pull = pull->next) {
        g_autofree char *text = json_print(pull, TRUE);
        fprintf(printer->out, "%s%s", printer->has_printed ? ",\n" : "", g_strchomp(text));
        printer->has_printed = TRUE;
    }
    g_autoptr(cJSON) builders = cJSON_DetachItemFromObjectCaseSensitive(week, "builders");
    cJSON *rest = printer->rest;
    if (!rest->child) {
        move_items(rest, week); /* they keep their keys */
        json_put_array(rest, "builders");
    } else {
        for (cJSON *total = member(rest, "totals")->child; total; total = total->next)
            cJSON_SetNumberValue(total,
                                 total->valuedouble +
                                     member(member(week, "totals"), total->string)->valuedouble);
        if (g_strcmp0(member(week, "until")->valuestring, member(rest, "until")->valuestring) > 0)
            cJSON_SetValuestring(member(rest, "until"), member(week, "until")->valuestring);
        merge_incidents(member(rest, "incidents"), member(week, "incidents"));
    }
    EACH (const DigestBuilder, builder, view->digest->builders)
        merge_builder(printer, builder, cJSON_DetachItemViaPointer(builders, builders->child));
}

static void finish_json(const Printer *printer)
{
    cJSON_SetNumberValue(member(member(printer->rest, "totals"), "builders"),
                         g_hash_table_size(printer->builders));
    g_autofree char *text = json_print(printer->rest, TRUE);
    fprintf(printer->out, "],%s", text + strlen("{"));
}

static gboolean print_text(Printer *printer, const View *view, GError **error)
{
    g_autoptr(cJSON) model = pull_model_of_all(view);
    cJSON_ReplaceItemInObjectCaseSensitive(member(model, "prs")->child, "first",
                                           cJSON_CreateBool(!printer->has_printed));
    printer->has_printed = TRUE;
    g_autofree char *text = templates_render(printer->context->templates, "show.txt", model, error);
    if (text)
        fputs(text, printer->out);
    return text != NULL;
}

/* A PR is printed whole in its first week. */
static Choice choose_waiting(const Report *report, G_GNUC_UNUSED const Failure *failure,
                             gconstpointer waiting)
{
    return g_hash_table_contains((GHashTable *)waiting, GSIZE_TO_POINTER(report->serial))
               ? CHOICE_TAKE
               : CHOICE_SKIP;
}

static gboolean print_week(Printer *printer, const Window *week, GError **error)
{
    const Context *context = printer->context;
    g_autoptr(GArray) serials = exports_candidates(context->store, week, NULL);
    for (guint i = serials->len; i-- > 0;)
        if (!g_hash_table_contains(printer->waiting,
                                   GSIZE_TO_POINTER(g_array_index(serials, gint64, i))))
            g_array_remove_index_fast(serials, i);
    LoadRequest request = weeks_request(&WINDOW_ALL, week, serials);
    g_autoptr(Loaded) loaded = load_reports(context, &request, error);
    if (!loaded)
        return FALSE;
    g_autoptr(Digest) digest = digest_choose(loaded->analysis, loaded->analysis->failures,
                                             &WINDOW_ALL, choose_waiting, printer->waiting);
    EACH (const Failure, failure, digest->failures)
        EACH (const Report, report, failure->reports)
            g_hash_table_remove(printer->waiting, GSIZE_TO_POINTER(report->serial));
    View view = {.digest = digest,
                 .config = context->config,
                 .zone = context->config->digest.timezone,
                 .set_aside = loaded->evidence->set_aside};
    if (digest->reports && printer->rest)
        print_json(printer, &view);
    return !digest->reports || printer->rest || print_text(printer, &view, error);
}

gboolean long_failure_show(const Context *context, const char *id, gboolean as_json, GError **error)
{
    g_autoptr(Outfile) file = outfile_open("-", error);
    if (!file)
        return FALSE;
    g_autoptr(GHashTable) waiting = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) builders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(cJSON) rest = as_json ? cJSON_CreateObject() : NULL;
    Printer printer = {context, outfile_stream(file), waiting, FALSE, rest, builders};
    store_begin_reading(context->store);
    g_autoptr(GArray) serials = reports_of(context, id);
    for (guint i = 0; i < serials->len; i++)
        g_hash_table_add(waiting, GSIZE_TO_POINTER(g_array_index(serials, gint64, i)));
    if (as_json)
        fputs("{\n\t\"prs\":\t[", printer.out);
    gboolean printed = TRUE;
    for (Window week = {0};
         printed && !ferror(printer.out) && weeks_next(context, &WINDOW_ALL, &week);)
        printed = print_week(&printer, &week, error);
    if (!store_commit(context->store, printed ? error : NULL) || !printed)
        return FALSE;
    if (rest && rest->child)
        finish_json(&printer);
    return outfile_commit(file, FALSE, error);
}
