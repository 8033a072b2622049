#include "site/board.h"

#include "base/list.h"
#include "model/site_path.h"
#include "view/card.h"

#define BUILDERS_LINKED 4

typedef struct {
    const char *key;
    const char *title;
    gboolean (*takes)(const Failure *failure);
    gboolean full; /* with the lines that prove each cause */
} BoardSection;

static gboolean needs_attention(const Failure *failure)
{
    return failure_urgency(failure) == URGENCY_ATTENTION;
}

static gboolean is_unclear(const Failure *failure)
{
    return failure_urgency(failure) == URGENCY_UNCLEAR;
}

static gboolean is_handled(const Failure *failure)
{
    return failure_urgency(failure) == URGENCY_HANDLED;
}

static gboolean is_handled_but_red(const Failure *failure)
{
    return is_handled(failure) && failure_health(failure->reports).red > 0;
}

static const BoardSection attention = {"attention", "Needs attention", needs_attention, TRUE};
static const BoardSection unclear = {"unclear", "Unclear, worth a look", is_unclear, FALSE};
static const BoardSection handled = {"handled", "Already handled", is_handled, FALSE};
static const BoardSection still_red = {"still-red", "Handled, but still red", is_handled_but_red,
                                       FALSE};

static cJSON *new_section(const char *key, const char *title)
{
    cJSON *section = cJSON_CreateObject();
    json_put_text(section, "key", key);
    json_put_text(section, "title", title);
    return section;
}

/* Takes `section`, and drops it if `list` is empty. Returns that list's length. */
static int add_section(cJSON *sections, cJSON *section, const cJSON *list)
{
    int count = cJSON_GetArraySize(list);
    json_put_number(section, "count", count);
    if (count)
        cJSON_AddItemToArray(sections, section);
    else
        cJSON_Delete(section);
    return count;
}

static cJSON *failure_card(const Site *site, const View *view, const Failure *failure,
                           gboolean full)
{
    cJSON *card = card_failure(view, failure, full);
    json_take_text(card, "href", parts_failure_href(site, failure_first_report(failure)));
    json_take_text(card, "history_href", parts_history_href(site, failure_cause(failure)));
    json_put_flag(card, "red", failure_health(failure->reports).red > 0);
    g_autoptr(GPtrArray) names = failure_builders(failure);
    cJSON *links = json_put_array(card, "builders");
    guint linked = MIN(names->len, BUILDERS_LINKED);
    for (guint i = 0; i < linked; i++)
        parts_append_link(links, g_strdup(names->pdata[i]), site_path_builder(names->pdata[i]));
    json_put_number(card, "more_builders", names->len - linked);
    return card;
}

/* `failures` holds const Failure *, in the order to show. Returns the number of cards. */
static int add_pulls(cJSON *sections, const Site *site, const View *view, const GPtrArray *failures,
                     const BoardSection *plan)
{
    cJSON *section = new_section(plan->key, plan->title);
    cJSON *cards = json_put_array(section, "cards");
    g_autoptr(GHashTable) card_of = g_hash_table_new(NULL, NULL);
    EACH (const Failure, failure, failures) {
        if (!plan->takes(failure))
            continue;
        const Pull *pull = failure->pull;
        cJSON *card = pull->number ? g_hash_table_lookup(card_of, pull) : NULL;
        if (!card) {
            card = card_pull(view, pull, failure);
            json_take_text(card, "href",
                           pull->number ? site_path_pull(pull->number)
                                        : parts_failure_href(site, failure_first_report(failure)));
            cJSON_AddItemToArray(cards, card);
            g_hash_table_insert(card_of, (gpointer)pull, card);
        }
        cJSON_AddItemToArray(cJSON_GetObjectItemCaseSensitive(card, "failures"),
                             failure_card(site, view, failure, plan->full));
    }
    return add_section(sections, section, cards);
}

static void append_repeat(cJSON *repeats, const Site *site, const GPtrArray *entries)
{
    cJSON *repeat = json_append_object(repeats);
    parts_put_cause(repeat, site, report_main_cause(selection_last(entries)->report));
    parts_put_health(repeat, site, entries);
    cJSON *builders = json_put_array(repeat, "builders");
    g_autoptr(GPtrArray) by_builder = selection_groups(entries, selection_by_builder);
    EACH (const Group, group, by_builder)
        parts_append_link(builders, g_strdup(group->key), site_path_builder(group->key));
    cJSON *prs = json_put_array(repeat, "prs");
    g_autoptr(GPtrArray) by_failure = selection_groups(entries, selection_by_failure);
    EACH (const Group, group, by_failure) {
        const Report *report = selection_first(group->entries)->report;
        parts_append_link(prs, parts_label(report), parts_report_href(site, report));
    }
}

/* Noise is told once for each cause, not once for each PR. */
static void add_noise(cJSON *sections, const Site *site, const GPtrArray *entries, Verdict verdict,
                      const char *title)
{
    g_autoptr(GPtrArray) noise = g_ptr_array_new();
    EACH (Entry, entry, entries)
        if (entry->failure->verdict == verdict)
            g_ptr_array_add(noise, entry);
    g_autoptr(GPtrArray) groups = selection_rank(noise, selection_by_id, NULL);
    cJSON *section = new_section(verdict_names[verdict], title);
    cJSON *repeats = json_put_array(section, "repeats");
    EACH (const Group, group, groups)
        append_repeat(repeats, site, group->entries);
    add_section(sections, section, repeats);
}

void board_put_day(cJSON *model, const Site *site, const GPtrArray *entries, const Window *day)
{
    g_autoptr(Digest) digest = selection_digest(entries, day);
    View view = {.digest = digest, .config = site->config, .zone = site->zone};
    cJSON *sections = json_put_array(model, "sections");
    add_pulls(sections, site, &view, digest->failures, &attention);
    add_pulls(sections, site, &view, digest->failures, &unclear);
    add_pulls(sections, site, &view, digest->failures, &handled);
    add_noise(sections, site, entries, VERDICT_RECURRING,
              "Recurring, probably not the authors' fault");
    add_noise(sections, site, entries, VERDICT_MACHINE, "Machine trouble");
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    return report_compare(failure_first_report(b), failure_first_report(a));
}

static char *headline_of(const Digest *digest, int urgent, int red, int doubtful)
{
    const char *noun = "PR";
    EACH (const Failure, failure, digest->failures)
        if (!failure->pull->number && needs_attention(failure))
            noun = "breakage";
    GString *words = g_string_new(NULL);
    if (urgent)
        g_string_printf(words, "%d %s%s attention", urgent, noun,
                        urgent == 1 ? " needs" : "s need");
    else
        g_string_assign(words, "Nothing needs attention");
    if (red)
        g_string_append_printf(words, ", %d handled but still red", red);
    if (doubtful)
        g_string_append_printf(words, ", %d unclear", doubtful);
    return g_string_free(words, FALSE);
}

void board_put_open(cJSON *model, const Site *site, const GPtrArray *entries)
{
    g_autoptr(Digest) digest = selection_digest(entries, &WINDOW_ALL);
    /* However short the archive, times on this page need their day. */
    digest->window.since = WINDOW_NO_START;
    View view = {.digest = digest, .config = site->config, .zone = site->zone};
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    g_ptr_array_extend(failures, digest->failures, NULL, NULL);
    list_sort(failures, compare_newest_first);
    cJSON *sections = json_put_array(model, "sections");
    int urgent = add_pulls(sections, site, &view, failures, &attention);
    int red = add_pulls(sections, site, &view, failures, &still_red);
    int doubtful = add_pulls(sections, site, &view, failures, &unclear);
    json_take_text(model, "headline", headline_of(digest, urgent, red, doubtful));
}
