#include "view/sections.h"

#include "base/list.h"
#include "view/builder_status.h"
#include "view/entry.h"
#include "view/left_out.h"

#define SHORT_TABLE_ROWS 12
#define TABLE_TITLE_COLUMNS 32

typedef struct {
    const char *key;
    const char *list; /* the variable that holds its cards in a digest */
    const char *title;
    const char *own_title; /* for a subscriber's own PRs; NULL if they get no section apart */
} SectionLayout;

static const SectionLayout layouts[] = {
    [SECTION_ATTENTION] = {"attention", "open", "Needs attention", "Yours to fix"},
    [SECTION_STILL_RED] = {"still_red", "lasting", "Still red from earlier days", NULL},
    [SECTION_UNCLEAR] = {"unclear", "open", "Unclear, worth a look",
                         "On your PRs, unclear whose doing"},
    [SECTION_STALE] = {"stale", "open", "No news for a week", NULL},
    [SECTION_HANDLED] = {"handled", "settled", "Handled", "Yours, already handled"},
    [SECTION_RESOLVED] = {"resolved", "resolved", "Handled since an earlier digest", NULL},
    [SECTION_INHERITED] = {"inherited", "settled", "Hit by another change's breakage",
                           "On your PRs, but broken by another change"},
    [SECTION_RECURRING] = {"recurring", "repeats", "Recurring, probably not the authors' fault",
                           "On your PRs, but probably a flake"},
    [SECTION_MACHINE] = {"machine", "workers", "Machine trouble",
                         "On your PRs, but machine trouble"},
};

static const char *const list_keys[] = {"open",    "lasting", "settled", "resolved",
                                        "repeats", "workers", "rows",    "cards"};

typedef struct {
    const View *view;
    Room room; /* what is left of it */
    cJSON *sections;
    LeftOut left_out;
    GHashTable *told; /* the set of the incidents that lead a card */
} SectionWriter;

static gboolean is_noise(Section section)
{
    return section == SECTION_RECURRING || section == SECTION_MACHINE;
}

static cJSON *list_of(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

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

static void put_lines(cJSON *section)
{
    cJSON *lines = json_put_array(section, "lines");
    for (gsize i = 0; i < G_N_ELEMENTS(list_keys); i++)
        for (cJSON *card = list_of(section, list_keys[i])->child; card; card = card->next)
            if (cJSON_IsTrue(list_of(card, "is_line")))
                cJSON_AddItemReferenceToArray(lines, card);
    json_put_flag(section, "has_lines",
                  lines->child || list_of(section, "repeats")->child ||
                      list_of(section, "workers")->child);
}

/* Takes `section`, and drops it if it is empty. */
static void add_section(SectionWriter *writer, cJSON *section)
{
    int count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(list_keys); i++)
        count += cJSON_GetArraySize(list_of(section, list_keys[i]));
    json_put_number(section, "count", count);
    put_lines(section);
    if (count)
        cJSON_AddItemToArray(writer->sections, section);
    else
        cJSON_Delete(section);
}

static gboolean take(int *room)
{
    if (*room <= 0)
        return FALSE;
    (*room)--;
    return TRUE;
}

static cJSON *breakages_card(SectionWriter *writer, const Topic *topic)
{
    cJSON *card = card_topic(writer->view, topic);
    /* The short digest gives only a breakage that nothing has ended more than a line, and only
     * once. */
    gboolean is_first = g_hash_table_add(writer->told, (gpointer)outline_lead(topic));
    json_put_flag(card, "is_line", !is_first || !g_str_equal(layouts[topic->section].list, "open"));
    gboolean wants_detail = topic->section == SECTION_ATTENTION ||
                            (topic->section == SECTION_UNCLEAR && !writer->view->pages);
    EACH (const Incident, incident, topic->incidents) {
        /* The short digest shows only a topic's first breakage, so the others take no room. */
        if (incident == outline_lead(topic) || writer->view->brief || take(&writer->room.entries))
            cJSON_AddItemToArray(list_of(card, "failures"),
                                 card_breakage(writer->view, topic, incident,
                                               wants_detail && take(&writer->room.full)));
        else
            left_out_add(&writer->left_out, topic, incident);
    }
    return card;
}

static void add_topic(SectionWriter *writer, cJSON *section, const Topic *topic)
{
    const View *view = writer->view;
    gboolean noise = is_noise(topic->section);
    /* The site's templates know only two lists. */
    const char *key = !view->pages ? layouts[topic->section].list : noise ? "repeats" : "cards";
    if (take(&writer->room.entries))
        cJSON_AddItemToArray(list_of(section, key),
                             noise ? card_noise(view, topic, writer->room.names)
                                   : breakages_card(writer, topic));
    else if (!noise || !view->brief)
        left_out_add(&writer->left_out, topic, NULL);
}

static gboolean stands_apart(const View *view, const Topic *topic)
{
    return view->footer && topic->own && layouts[topic->section].own_title;
}

static void add_topics(SectionWriter *writer, Section wanted, gboolean own)
{
    const View *view = writer->view;
    const SectionLayout *layout = &layouts[wanted];
    const char *title = own ? layout->own_title : layout->title;
    if (!title || (view->brief && is_noise(wanted)))
        return;
    cJSON *section = view->pages && wanted == SECTION_STILL_RED
                         ? new_section("still-red", "Handled, but still red")
                         : new_section(layout->key, title);
    EACH (const Topic, topic, view->outline->topics)
        if (topic->section == wanted && stands_apart(view, topic) == own)
            add_topic(writer, section, topic);
    add_section(writer, section);
}

/* One real breakage brings a dozen such builders, and their rows would bury the telling ones. */
static gboolean has_nothing_to_tell(const View *view, const DigestBuilder *builder)
{
    return !view->own_builders && view->digest->builders->len > SHORT_TABLE_ROWS &&
           builder->reports->len == 1 && digest_noise(&builder->counts) == 0;
}

/* The watched builders (const BuilderState *) that the reader follows, the red ones first. */
static GPtrArray *followed_builders(const View *view)
{
    GPtrArray *followed = g_ptr_array_new();
    int red = 0;
    EACH (BuilderState, state, view->digest->selection->builders)
        if (state->ended && builder_status_is_followed(view, state->name) &&
            build_is_watched(view->config->buildbot.watch, state->name))
            g_ptr_array_insert(followed, state->red_since ? red++ : -1, state);
    return followed;
}

static gboolean has_failed(const Digest *digest, const char *name)
{
    EACH (const DigestBuilder, builder, digest->builders)
        if (g_str_equal(builder->name, name))
            return TRUE;
    return FALSE;
}

/* Adds the rows of followed builders with no report in the digest. Of many, only the red ones. */
static void add_unreported(SectionWriter *writer, cJSON *section, const GPtrArray *followed)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    EACH (const BuilderState, state, followed) {
        if (has_failed(writer->view->digest, state->name) ||
            (!state->red_since && followed->len > SHORT_TABLE_ROWS))
            continue;
        if (take(&writer->room.rows))
            cJSON_AddItemToArray(
                list_of(section, "rows"),
                card_builder(writer->view, &(DigestBuilder){state->name, none, {0}}));
        else
            writer->left_out.rows++;
    }
}

static void add_table(SectionWriter *writer, const GPtrArray *followed)
{
    const View *view = writer->view;
    GHashTable *own = view->own_builders;
    if (view->brief && !own && !followed->len && view->by == BY_PR)
        return;
    cJSON *section = new_section("builders", own || (view->rules && followed->len) ? "Your builders"
                                                                                   : "Builders");
    int quiet = 0;
    EACH (const DigestBuilder, builder, view->digest->builders) {
        if (own && !g_hash_table_contains(own, builder->name))
            continue;
        if (has_nothing_to_tell(view, builder))
            quiet++;
        else if (take(&writer->room.rows))
            cJSON_AddItemToArray(list_of(section, "rows"), card_builder(view, builder));
        else
            writer->left_out.rows++;
    }
    add_unreported(writer, section, followed);
    json_take_text(section, "other_rows",
                   quiet ? g_strdup_printf("%d more builder%s failed once, with no noise.", quiet,
                                           quiet == 1 ? "" : "s")
                         : NULL);
    add_section(writer, section);
}

typedef struct {
    const char *name;
    Digest *digest;
    Outline *outline;
} BuilderPart;

static void builder_part_free(BuilderPart *part)
{
    outline_free(part->outline);
    digest_free(part->digest);
    g_free(part);
}

static Choice choose_builder(const Report *report, G_GNUC_UNUSED const Failure *failure,
                             gconstpointer name)
{
    return g_str_equal(report->builder, name) ? CHOICE_TAKE : CHOICE_SKIP;
}

static Section first_section(const BuilderPart *part)
{
    return ((const Topic *)part->outline->topics->pdata[0])->section;
}

static int compare_parts(gconstpointer a, gconstpointer b)
{
    return COMPARE(first_section(a), first_section(b));
}

static void add_by_builder(SectionWriter *writer)
{
    const Digest *digest = writer->view->digest;
    g_autoptr(GPtrArray) parts = list_new(builder_part_free);
    EACH (const DigestBuilder, builder, digest->builders) {
        BuilderPart *part = g_new(BuilderPart, 1);
        part->name = builder->name;
        part->digest = digest_choose(digest->selection, digest->failures, &digest->window,
                                     choose_builder, builder->name);
        part->outline = outline_new(part->digest, NULL, NULL);
        g_ptr_array_add(parts, part);
    }
    list_sort(parts, compare_parts);
    EACH (const BuilderPart, part, parts) {
        if (writer->view->brief && is_noise(first_section(part)))
            continue;
        cJSON *section = new_section("builder", part->name);
        EACH (const Topic, topic, part->outline->topics)
            add_topic(writer, section, topic);
        add_section(writer, section);
    }
    add_topics(writer, SECTION_STILL_RED, FALSE);
    add_topics(writer, SECTION_RESOLVED, FALSE);
}

void sections_put(cJSON *model, const View *view, const Room *room)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    SectionWriter writer = {view, *room, json_put_array(model, "sections"), left_out_new(), told};
    for (Section section = 0; view->by == BY_PR && section < SECTION_EARLIER; section++)
        add_topics(&writer, section, TRUE);
    g_autoptr(GPtrArray) followed = followed_builders(view);
    if (view->own_builders)
        add_table(&writer, followed);
    if (view->by == BY_BUILDER)
        add_by_builder(&writer);
    for (Section section = 0; view->by == BY_PR && section < SECTION_EARLIER; section++)
        add_topics(&writer, section, FALSE);
    if (!view->own_builders && !view->pages)
        add_table(&writer, followed);
    json_take_text(model, "left_out", left_out_finish(&writer.left_out, writer.room.names));
}
