#include "view/show.h"

#include "base/json.h"
#include "base/list.h"
#include "store/commits.h"
#include "store/pulls.h"
#include "template/templates.h"
#include "view/card.h"
#include "view/caveats.h"
#include "view/coverage.h"
#include "view/json_model.h"
#include "view/load.h"
#include "view/pull_model.h"

#include <string.h>

typedef struct {
    const Context *context;
    const ShowRequest *request;
    FILE *out;
    const GPtrArray *caveats;
    gboolean has_printed;
    cJSON *rest;           /* the JSON so far, without its PRs */
    GHashTable *incidents; /* the set of the ids in it */
    GHashTable *builders;  /* a name to its object in it */
} Printer;

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static cJSON *take_first(cJSON *array)
{
    return array->child ? cJSON_DetachItemViaPointer(array, array->child) : NULL;
}

static void add_numbers(cJSON *sums, const cJSON *more)
{
    for (cJSON *sum = sums->child; sum; sum = sum->next)
        if (cJSON_IsNumber(sum))
            cJSON_SetNumberValue(sum, sum->valuedouble + member(more, sum->string)->valuedouble);
}

/* Takes `builder`. */
static void merge_builder(Printer *printer, cJSON *builder)
{
    char *name = member(builder, "name")->valuestring;
    cJSON *total = g_hash_table_lookup(printer->builders, name);
    if (!total) {
        cJSON_AddItemToArray(member(printer->rest, "builders"), builder);
        g_hash_table_insert(printer->builders, name, builder);
        return;
    }
    add_numbers(total, builder);
    Counts counts = {.reports = member(total, "reports")->valueint};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        counts.verdicts[verdict] = member(total, verdict_names[verdict])->valueint;
    cJSON_SetNumberValue(member(total, "noise_percent"), json_noise_percent(&counts));
    for (cJSON *pr; (pr = take_first(member(builder, "prs")));)
        cJSON_AddItemToArray(member(total, "prs"), pr);
    cJSON_Delete(builder);
}

/* `prs` has an object for each of the digest's PRs. */
static void put_coverage(const Printer *printer, const View *view, cJSON *prs)
{
    cJSON *object = prs->child;
    EACH (const DigestPull, entry, view->digest->pulls) {
        g_autofree char *name = pull_name(entry->pull);
        if (g_strcmp0(name, printer->request->pull) == 0) {
            g_autofree char *words =
                coverage_put(object, view->config, view->digest->selection, entry->pull);
            if (!printer->request->as_json)
                json_put_text(object, "coverage_words", words);
        }
        object = object->next;
    }
}

static void print_json(Printer *printer, const View *view)
{
    cJSON *part = json_digest(view);
    g_autoptr(cJSON) prs = cJSON_DetachItemFromObjectCaseSensitive(part, "prs");
    put_coverage(printer, view, prs);
    for (const cJSON *pull = prs->child; pull; pull = pull->next) {
        g_autofree char *text = json_print(pull, TRUE);
        fprintf(printer->out, "%s%s", printer->has_printed ? ",\n" : "", g_strchomp(text));
        printer->has_printed = TRUE;
    }
    g_autoptr(cJSON) builders = cJSON_DetachItemFromObjectCaseSensitive(part, "builders");
    if (printer->rest) {
        cJSON *rest = printer->rest;
        add_numbers(member(rest, "totals"), member(part, "totals"));
        if (g_strcmp0(member(part, "until")->valuestring, member(rest, "until")->valuestring) > 0)
            cJSON_SetValuestring(member(rest, "until"), member(part, "until")->valuestring);
        for (cJSON *incident; (incident = take_first(member(part, "incidents")));)
            cJSON_AddItemToArray(member(rest, "incidents"), incident);
        cJSON_Delete(part);
    } else {
        printer->rest = part;
        json_put_array(part, "builders");
    }
    for (cJSON *builder; (builder = take_first(builders));)
        merge_builder(printer, builder);
}

static gboolean print_text(Printer *printer, const View *view, GError **error)
{
    g_autoptr(cJSON) model = cJSON_CreateObject();
    cJSON *prs = pull_model_put_all(model, view);
    put_coverage(printer, view, prs);
    cJSON *pull;
    cJSON_ArrayForEach (pull, prs)
        json_put_flag(pull, "first", pull == prs->child && !printer->has_printed);
    if (!printer->has_printed && printer->request->incident && view->digest->incidents->len)
        json_put(model, "asked", card_for_show(view, view->digest->incidents->pdata[0]));
    if (!printer->has_printed) /* once, however many parts follow */
        caveats_put_messages(model, view);
    printer->has_printed = TRUE;
    json_put_flag(model, "verbose", printer->request->verbose);
    g_autofree char *text = templates_render(printer->context->templates, "show.txt", model, error);
    if (text)
        fputs(text, printer->out);
    return text != NULL;
}

static gboolean print_digest(Printer *printer, Digest *digest, GError **error)
{
    const char *wanted = printer->request->incident;
    for (guint i = digest->incidents->len; i-- > 0;) {
        const Incident *incident = digest->incidents->pdata[i];
        if ((wanted && !g_str_equal(incident->id, wanted)) ||
            !g_hash_table_add(printer->incidents, g_strdup(incident->id)))
            g_ptr_array_remove_index(digest->incidents, i);
    }
    const Config *config = printer->context->config;
    View view = {.digest = digest,
                 .config = config,
                 .zone = config->digest.timezone,
                 .set_aside = digest->selection->set_aside,
                 .caveats = printer->caveats};
    if (!printer->request->as_json)
        return print_text(printer, &view, error);
    print_json(printer, &view);
    return TRUE;
}

static gboolean print_part(const Selection *part, gpointer data, GError **error)
{
    Printer *printer = data;
    g_autoptr(Digest) digest = digest_filter(part, SPAN_WINDOW, NULL);
    const char *wanted = printer->request->incident;
    /* A further cause of its reports may be listed nowhere else. */
    const Incident *incident = wanted ? selection_incident((Selection *)part, wanted) : NULL;
    if (incident)
        g_ptr_array_add(digest->incidents, (gpointer)incident);
    return ferror(printer->out) || print_digest(printer, digest, error);
}

static gboolean print_without_reports(Printer *printer, GError **error)
{
    g_autoptr(Selection) selection = load_reports(
        printer->context, &(LoadRequest){WINDOW_ALL, .serials = printer->request->serials}, error);
    if (!selection)
        return FALSE;
    g_autoptr(Digest) digest = digest_filter(selection, SPAN_WINDOW, NULL);
    Pull *pull = (Pull *)selection_pull(selection, printer->request->pull);
    g_autoptr(Commit) merge =
        pull->number ? NULL : commits_merge_of(selection->store, printer->request->pull);
    if (merge) { /* nothing has ever referred to it, so only its commit is known */
        pull->number = merge->pr;
        pull->commit = merge;
        pull->title = g_strdup(merge->title);
        pull->url = commit_page(&printer->context->config->project, merge->pr, merge);
        g_autoptr(Person) author = pulls_commit_author(selection->store, merge, merge->pr);
        person_complete(pull->author, author);
    }
    DigestPull entry = {pull, g_ptr_array_new()};
    g_ptr_array_add(digest->pulls, g_memdup2(&entry, sizeof entry));
    digest->prs++;
    return print_digest(printer, digest, error);
}

gboolean show_print(const Context *context, const ShowRequest *request, FILE *out, GError **error)
{
    g_autoptr(GHashTable) incidents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) builders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) caveats = caveats_load(context, &WINDOW_UP_TO_NOW);
    Printer printer = {
        context, request, out, caveats, .incidents = incidents, .builders = builders};
    if (request->as_json)
        fputs("{\n\t\"prs\":\t[", out);
    gboolean printed = request->serials->len ? load_in_parts(context, &WINDOW_ALL, request->serials,
                                                             print_part, &printer, error)
                                             : print_without_reports(&printer, error);
    g_autoptr(cJSON) rest = printer.rest;
    if (printed && rest) {
        cJSON_SetNumberValue(member(member(rest, "totals"), "builders"),
                             g_hash_table_size(builders));
        g_autofree char *text = json_print(rest, TRUE);
        fprintf(out, "],%s", text + strlen("{"));
    }
    return printed;
}
