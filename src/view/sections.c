#include "view/sections.h"

#include "base/list.h"
#include "base/text.h"
#include "view/card.h"
#include "view/phrase.h"

#define SHORT_TABLE_ROWS 12
#define TABLE_TITLE_COLUMNS 38
#define ONLY(urgency) (1U << (urgency))

typedef struct {
    const View *view;
    Detail room; /* what is left of it */
    cJSON *sections;
    GHashTable *urgent_pulls;
    GPtrArray *left_out;          /* const Report * */
    GPtrArray *resolved_left_out; /* char * */
    int urgent_left_out;
    int rows_left_out;
} SectionBuilder;

typedef struct {
    const char *key;
    const char *title;
    gboolean own;
    guint urgencies;
} Plan;

static const Plan own_plans[] = {
    {"attention", "Yours to fix", TRUE, ONLY(URGENCY_ATTENTION)},
    {"unclear", "On your PRs, unclear whose doing", TRUE, ONLY(URGENCY_UNCLEAR)},
    {"recurring", "On your PRs, but probably not your doing", TRUE,
     ONLY(URGENCY_RECURRING) | ONLY(URGENCY_MACHINE)},
    {"handled", "Yours, already handled", TRUE, ONLY(URGENCY_HANDLED)},
};
static const Plan attention_plan = {"attention", "Needs attention", FALSE, ONLY(URGENCY_ATTENTION)};
static const Plan unclear_plan = {"unclear", "Unclear, worth a look", FALSE, ONLY(URGENCY_UNCLEAR)};
static const Plan handled_plan = {"handled", "Already handled", FALSE, ONLY(URGENCY_HANDLED)};
static const Plan recurring_plan = {"recurring", "Recurring, probably not the authors' fault",
                                    FALSE, ONLY(URGENCY_RECURRING)};
static const Plan machine_plan = {"machine", "Machine trouble", FALSE, ONLY(URGENCY_MACHINE)};

static const char *const list_keys[] = {"open",    "lasting", "settled", "resolved",
                                        "repeats", "workers", "rows"};

static cJSON *new_section(const char *key, const char *title)
{
    cJSON *section = cJSON_CreateObject();
    json_put_text(section, "key", key);
    json_put_text(section, "title", title);
    gboolean is_table = g_str_equal(key, "builders");
    g_autofree char *capitals =
        g_str_equal(key, "builder") ? g_strdup(title) : g_ascii_strup(title, -1);
    json_take_text(section, "capitals",
                   g_strdup_printf("%-*s", is_table ? TABLE_TITLE_COLUMNS : 0, capitals));
    json_put_flag(section, "is_table", is_table);
    for (gsize i = 0; i < G_N_ELEMENTS(list_keys); i++)
        json_put_array(section, list_keys[i]);
    return section;
}

static cJSON *list_of(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Takes `section`. */
static void keep_unless_empty(SectionBuilder *dealer, cJSON *section)
{
    for (gsize i = 0; i < G_N_ELEMENTS(list_keys); i++) {
        if (list_of(section, list_keys[i])->child) {
            cJSON_AddItemToArray(dealer->sections, section);
            return;
        }
    }
    cJSON_Delete(section);
}

static gboolean take(int *room)
{
    if (*room <= 0)
        return FALSE;
    (*room)--;
    return TRUE;
}

static void leave_out(SectionBuilder *dealer, const Failure *failure)
{
    g_ptr_array_extend(dealer->left_out, failure->reports, NULL, NULL);
    dealer->urgent_left_out += failure_urgency(failure) == URGENCY_ATTENTION;
}

/* `cards` maps each PR to its entry in `list`. */
static void add_to_pull(SectionBuilder *dealer, cJSON *list, GHashTable *cards,
                        const Failure *failure, gboolean full)
{
    cJSON *card = failure->pull->number ? g_hash_table_lookup(cards, failure->pull) : NULL;
    if (!card) {
        card = card_pull(dealer->view, failure->pull, failure);
        cJSON_AddItemToArray(list, card);
        g_hash_table_insert(cards, (gpointer)failure->pull, card);
    }
    cJSON_AddItemToArray(list_of(card, "failures"), card_failure(dealer->view, failure, full));
}

static void deal_pulls(SectionBuilder *dealer, cJSON *list, const GPtrArray *failures,
                       guint urgencies)
{
    g_autoptr(GHashTable) cards = g_hash_table_new(NULL, NULL);
    EACH (const Failure, failure, failures) {
        Urgency urgency = failure_urgency(failure);
        if (!(urgencies & ONLY(urgency)))
            continue;
        if (take(&dealer->room.entries))
            add_to_pull(dealer, list, cards, failure,
                        urgency < URGENCY_HANDLED && take(&dealer->room.full));
        else
            leave_out(dealer, failure);
    }
}

/* Lists under string keys, which keep the order of their first use. */
typedef struct {
    GHashTable *by_key;
    GPtrArray *lists;
} Piles;

static void pile_up(Piles *groups, const char *key, gconstpointer item)
{
    GPtrArray *group = list_in_table(groups->by_key, key);
    if (group->len == 0)
        g_ptr_array_add(groups->lists, group);
    g_ptr_array_add(group, (gpointer)item);
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const GPtrArray *)b)->len, ((const GPtrArray *)a)->len);
}

/* Noise is told once for each recurring failure and each worker, not once for each PR. */
static void deal_noise(SectionBuilder *dealer, cJSON *list, const GPtrArray *failures,
                       Urgency urgency)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) lists = list_new(g_ptr_array_unref);
    Piles groups = {by_key, lists};
    gboolean by_worker = urgency == URGENCY_MACHINE;
    EACH (const Failure, failure, failures) {
        if (failure_urgency(failure) != urgency)
            continue;
        if (by_worker)
            EACH (const Report, report, failure->reports)
                pile_up(&groups, report->worker ? report->worker : report->builder, report);
        else
            pile_up(&groups, failure_cause(failure)->id, failure);
    }
    list_sort(lists, compare_sizes);
    EACH (GPtrArray, group, lists) {
        if (take(&dealer->room.entries))
            cJSON_AddItemToArray(list, by_worker
                                           ? card_worker(dealer->view, group, dealer->room.names)
                                           : card_repeat(dealer->view, group, dealer->room.names));
        else if (by_worker)
            g_ptr_array_extend(dealer->left_out, group, NULL, NULL);
        else
            EACH (const Failure, failure, group)
                leave_out(dealer, failure);
    }
}

static void deal_section(SectionBuilder *dealer, const char *key, const char *title,
                         const GPtrArray *failures)
{
    if (failures->len == 0)
        return;
    cJSON *section = new_section(key, title);
    deal_pulls(dealer, list_of(section, "open"), failures,
               ONLY(URGENCY_ATTENTION) | ONLY(URGENCY_UNCLEAR));
    deal_pulls(dealer, list_of(section, "settled"), failures, ONLY(URGENCY_HANDLED));
    deal_noise(dealer, list_of(section, "repeats"), failures, URGENCY_RECURRING);
    deal_noise(dealer, list_of(section, "workers"), failures, URGENCY_MACHINE);
    keep_unless_empty(dealer, section);
}

static void deal_plan(SectionBuilder *dealer, const Plan *plan)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    EACH (Failure, failure, dealer->view->digest->failures) {
        Urgency urgency = failure_urgency(failure);
        if (urgency == URGENCY_ATTENTION && failure->pull->number)
            g_hash_table_add(dealer->urgent_pulls, (gpointer)failure->pull);
        /* A PR's open failures stay together. */
        if (urgency == URGENCY_UNCLEAR &&
            g_hash_table_contains(dealer->urgent_pulls, failure->pull))
            urgency = URGENCY_ATTENTION;
        if (failure->own == plan->own && (plan->urgencies & ONLY(urgency)))
            g_ptr_array_add(failures, failure);
    }
    deal_section(dealer, plan->key, plan->title, failures);
}

static void deal_still_red(SectionBuilder *dealer)
{
    if (!dealer->view->still_red)
        return;
    cJSON *section = new_section("still_red", "Still red from earlier digests");
    g_autoptr(GHashTable) cards = g_hash_table_new(NULL, NULL);
    EACH (const Failure, failure, dealer->view->still_red->failures) {
        if (take(&dealer->room.entries))
            add_to_pull(dealer, list_of(section, "lasting"), cards, failure, FALSE);
        else
            leave_out(dealer, failure);
    }
    keep_unless_empty(dealer, section);
}

static void deal_resolved(SectionBuilder *dealer)
{
    if (!dealer->view->resolved)
        return;
    cJSON *section = new_section("resolved", "Handled since an earlier digest");
    EACH (const Pull, pull, dealer->view->resolved) {
        if (take(&dealer->room.entries))
            cJSON_AddItemToArray(list_of(section, "resolved"), card_pull(dealer->view, pull, NULL));
        else
            g_ptr_array_add(dealer->resolved_left_out, g_strdup_printf("#%d", pull->number));
    }
    keep_unless_empty(dealer, section);
}

/* One real breakage brings a dozen such builders, and their rows would bury the telling ones. */
static gboolean has_nothing_to_tell(const SectionBuilder *dealer, const DigestBuilder *builder)
{
    const View *view = dealer->view;
    return !view->own_builders && view->digest->builders->len > SHORT_TABLE_ROWS &&
           builder->reports->len == 1 &&
           builder->verdicts[VERDICT_RECURRING] + builder->verdicts[VERDICT_MACHINE] == 0;
}

static void deal_table(SectionBuilder *dealer)
{
    cJSON *section =
        new_section("builders", dealer->view->own_builders ? "Your builders" : "Builders");
    int quiet = 0;
    EACH (const DigestBuilder, builder, dealer->view->digest->builders) {
        GHashTable *own = dealer->view->own_builders;
        if (own && !g_hash_table_contains(own, builder->name))
            continue;
        if (has_nothing_to_tell(dealer, builder))
            quiet++;
        else if (take(&dealer->room.rows))
            cJSON_AddItemToArray(list_of(section, "rows"), card_builder(dealer->view, builder));
        else
            dealer->rows_left_out++;
    }
    json_take_text(section, "other_rows",
                   quiet ? g_strdup_printf("%d more builder%s failed once, with no noise.", quiet,
                                           text_plural(quiet))
                         : NULL);
    keep_unless_empty(dealer, section);
}

static int compare_urgency(gconstpointer a, gconstpointer b)
{
    const DigestBuilder *first = a, *second = b;
    return COMPARE(failure_urgency(first->failures->pdata[0]),
                   failure_urgency(second->failures->pdata[0]));
}

static void deal_by_builder(SectionBuilder *dealer)
{
    g_autoptr(GPtrArray) builders = g_ptr_array_new();
    g_ptr_array_extend(builders, dealer->view->digest->builders, NULL, NULL);
    list_sort(builders, compare_urgency);
    EACH (const DigestBuilder, builder, builders)
        deal_section(dealer, "builder", builder->name, builder->failures);
    deal_still_red(dealer);
    deal_resolved(dealer);
}

static void deal_by_pull(SectionBuilder *dealer)
{
    deal_plan(dealer, &attention_plan);
    deal_still_red(dealer);
    deal_plan(dealer, &unclear_plan);
    deal_plan(dealer, &handled_plan);
    deal_resolved(dealer);
    deal_plan(dealer, &recurring_plan);
    deal_plan(dealer, &machine_plan);
}

static void describe_builds_left_out(const SectionBuilder *dealer, GString *words)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) prs = list_new(g_free);
    EACH (const Report, report, dealer->left_out)
        if (report->pr && g_hash_table_add(seen, GINT_TO_POINTER(report->pr)))
            g_ptr_array_add(prs, g_strdup_printf("#%d", report->pr));
    g_string_append_printf(words, "%u failed build%s on %u PR%s", dealer->left_out->len,
                           text_plural(dealer->left_out->len), prs->len, text_plural(prs->len));
    if (dealer->urgent_left_out)
        g_string_append_printf(words, ", with %d failure%s needing attention",
                               dealer->urgent_left_out, text_plural(dealer->urgent_left_out));
    g_autofree char *names = phrase_some(prs, dealer->room.names);
    if (prs->len && dealer->room.names)
        g_string_append_printf(words, " (%s)", names);
}

static char *describe_left_out(const SectionBuilder *dealer)
{
    g_autoptr(GString) words = g_string_new(NULL);
    if (dealer->left_out->len)
        describe_builds_left_out(dealer, words);
    g_autofree char *resolved = phrase_some(dealer->resolved_left_out, dealer->room.names);
    if (*resolved)
        g_string_append_printf(words, "%sthe reverts or fixes of %s", words->len ? "; " : "",
                               resolved);
    if (dealer->rows_left_out)
        g_string_append_printf(words, "%sthe figures of %d builder%s", words->len ? "; " : "",
                               dealer->rows_left_out, text_plural(dealer->rows_left_out));
    return words->len ? g_strdup_printf("Left out to keep this mail small: %s.", words->str) : NULL;
}

void sections_put(cJSON *model, const View *view, const Detail *detail)
{
    g_autoptr(GHashTable) urgent_pulls = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    g_autoptr(GPtrArray) resolved_left_out = list_new(g_free);
    SectionBuilder dealer = {
        view, *detail, json_put_array(model, "sections"), urgent_pulls, left_out, resolved_left_out,
        0,    0};
    for (gsize i = 0; view->by == BY_PR && i < G_N_ELEMENTS(own_plans); i++)
        deal_plan(&dealer, &own_plans[i]);
    if (view->own_builders)
        deal_table(&dealer);
    if (view->by == BY_BUILDER)
        deal_by_builder(&dealer);
    else
        deal_by_pull(&dealer);
    if (!view->own_builders)
        deal_table(&dealer);
    json_take_text(model, "left_out", describe_left_out(&dealer));
}
