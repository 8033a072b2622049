#include "site/cards.h"

#include "base/list.h"
#include "model/site_path.h"
#include "view/card.h"
#include "view/headline.h"

#define REPORTS_KEPT 3000
#define CARDS_ON_A_PAGE 500
#define BUILDERS_LINKED 4

/* The widest incident does not count, because the next pages probably need it too. */
static gboolean has_read_much(const Site *site)
{
    guint reports = g_hash_table_size(site->selection->reports), widest = 0;
    GHashTableIter at;
    gpointer incident;
    for (g_hash_table_iter_init(&at, site->selection->incidents);
         g_hash_table_iter_next(&at, NULL, &incident);)
        widest = MAX(widest, ((const Incident *)incident)->reports->len);
    return reports + g_hash_table_size(site->brief->reports) > widest + REPORTS_KEPT;
}

void cards_trim(Site *site)
{
    if (site->selection && !has_read_much(site))
        return;
    g_clear_pointer(&site->cards, g_hash_table_unref);
    g_clear_pointer(&site->selection, selection_free);
    g_clear_pointer(&site->brief, selection_free);
    site->selection = selection_new(site->store, &WINDOW_ALL, site->clock.as_of);
    site->brief = selection_new(site->store, &WINDOW_ALL, site->clock.as_of);
    site->brief->is_brief = TRUE;
    site->cards =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)cJSON_Delete);
}

const Incident *cards_incident(Site *site, const char *id)
{
    return selection_incident(site->selection, id);
}

const Incident *cards_brief_incident(Site *site, const char *id)
{
    const Incident *whole = g_hash_table_lookup(site->selection->incidents, id);
    return whole ? whole : selection_incident(site->brief, id);
}

Digest *cards_read_reports(Site *site, GArray *serials)
{
    g_ptr_array_set_size(site->selection->failures, 0);
    selection_read(site->selection, serials, NULL);
    return digest_filter(site->selection, SPAN_WINDOW, NULL);
}

/* Sets `key` to the PR's page, and "author_href". `pull` may be NULL. */
static void put_pull_links(cJSON *object, const char *key, const Pull *pull)
{
    json_take_text(object, key, pull && pull->number ? site_path_pull(pull) : NULL);
    json_take_text(object, "author_href",
                   pull && pull->author_key ? site_path_author(pull->author_key) : NULL);
}

static void put_links(cJSON *card, const Incident *incident)
{
    json_take_text(card, "history_href", site_path_failure(incident->lead->cause->id));
    put_pull_links(card, "culprit_href", incident->culprit);
    guint next = 0;
    cJSON *suspect;
    cJSON_ArrayForEach (suspect, cJSON_GetObjectItemCaseSensitive(card, "suspects"))
        put_pull_links(suspect, "href",
                       ((const Suspect *)incident->lead->suspects->pdata[next++])->pull);
    const GPtrArray *names = incident->extent.builders;
    cJSON_DeleteItemFromObjectCaseSensitive(card, "builders");
    cJSON *builders = json_put_array(card, "builders");
    for (guint i = 0; i < MIN(names->len, BUILDERS_LINKED); i++)
        links_append(builders, g_strdup(names->pdata[i]), site_path_builder(names->pdata[i]));
    json_put_number(card, "more_builders", names->len - MIN(names->len, BUILDERS_LINKED));
}

cJSON *cards_get(Site *site, const char *id)
{
    cJSON *card = g_hash_table_lookup(site->cards, id);
    const Incident *incident = card ? NULL : cards_incident(site, id);
    if (!incident)
        return card;
    card =
        card_new(&(CardContext){site->context->config, site->selection, site->clock, .full = TRUE},
                 incident);
    card_set_form(card, FORM_DETAIL);
    put_links(card, incident);
    g_hash_table_insert(site->cards, incident->id, card);
    return card;
}

void cards_put(cJSON *model, const char *key, Site *site, const char *id)
{
    const cJSON *card = id ? cards_get(site, id) : NULL;
    json_put(model, key, card ? cJSON_CreateObjectReference(card->child) : cJSON_CreateNull());
}

cJSON *cards_append_section(cJSON *sections, Section section, guint count)
{
    static const char *const names[SECTION_COUNT][2] = {
        [SECTION_ATTENTION] = {"attention", "Needs attention"},
        [SECTION_STILL_RED] = {"still-red", "Handled, but still red"},
        [SECTION_UNCLEAR] = {"unclear", "Unclear, worth a look"},
        [SECTION_STALE] = {"stale", "No news for a week"},
        [SECTION_IN_HAND] = {"in-hand", "In hand"},
        [SECTION_HANDLED] = {"handled", "Handled"},
        [SECTION_INHERITED] = {"inherited", "Hit by another change's breakage"},
        [SECTION_RECURRING] = {"recurring", "Recurring, probably not the authors' fault"},
        [SECTION_MACHINE] = {"machine", "Machine trouble"},
    };
    cJSON *object = json_append_object(sections);
    json_put_text(object, "key", names[section][0]);
    json_put_text(object, "title", names[section][1]);
    json_put_number(object, "count", count);
    cJSON *cards = json_put_array(object, "cards"), *repeats = json_put_array(object, "repeats");
    return section >= SECTION_RECURRING ? repeats : cards;
}

static Section section_of(const Incident *incident, Verdict listed_as, gboolean only_open)
{
    if (only_open && listed_as == VERDICT_INHERITED)
        return SECTION_INHERITED;
    Section section = outline_section_of(incident);
    return section < SECTION_HANDLED ? section : only_open ? SECTION_STILL_RED : SECTION_HANDLED;
}

static int compare_topics(gconstpointer a, gconstpointer b)
{
    const Topic *first = a, *second = b;
    int order = COMPARE(first->section, second->section);
    return order ? order : COMPARE(outline_lead(second)->first, outline_lead(first)->first);
}

cJSON *cards_put_sections(cJSON *model, Site *site, const GPtrArray *incidents, gboolean only_open)
{
    g_autoptr(GPtrArray) topics = list_new(outline_topic_free);
    guint counts[SECTION_COUNT] = {0}, shown = MIN(incidents->len, CARDS_ON_A_PAGE);
    for (guint i = 0; i < shown; i++) {
        const ListedIncident *listed = incidents->pdata[i];
        const Incident *incident = cards_incident(site, listed->id);
        if (!incident)
            continue;
        Topic *topic =
            outline_topic_new(section_of(incident, listed->verdict, only_open), incident->culprit);
        g_ptr_array_add(topic->incidents, (gpointer)incident);
        g_ptr_array_add(topics, topic);
        counts[topic->section]++;
    }
    list_sort(topics, compare_topics);
    char *headline = headline_of(&(View){.outline = &(Outline){topics}, .only_open = TRUE});
    *headline = g_ascii_toupper(*headline);
    json_take_text(model, "headline", headline);
    json_put_number(model, "more_cards", incidents->len - shown);

    cJSON *sections = json_put_array(model, "sections"), *lists[SECTION_COUNT] = {0};
    EACH (const Topic, topic, topics) {
        if (!lists[topic->section])
            lists[topic->section] =
                cards_append_section(sections, topic->section, counts[topic->section]);
        cJSON_AddItemReferenceToArray(lists[topic->section],
                                      cards_get(site, outline_lead(topic)->id));
    }
    return sections;
}
