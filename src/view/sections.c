#include "view/sections.h"

#include "base/list.h"
#include "base/text.h"
#include "view/card.h"
#include "view/table.h"

#define QUIET_TOPICS 4
#define TABLE_TITLE_COLUMNS 32

typedef struct {
    const char *key;
    CardForm form; /* of its cards in the full digest */
    const char *title;
    const char *own_title; /* for a subscriber's own PRs; NULL if they get no section apart */
} SectionLayout;

static const SectionLayout layouts[] = {
    [SECTION_ATTENTION] = {"attention", FORM_DETAIL, "Needs attention", "Yours to fix"},
    [SECTION_STILL_RED] = {"still_red", FORM_SUMMARY, "Still red from earlier days", NULL},
    [SECTION_UNCLEAR] = {"unclear", FORM_DETAIL, "Unclear, worth a look",
                         "On your PRs, unclear whose doing"},
    [SECTION_STALE] = {"stale", FORM_DETAIL, "No news for a week", NULL},
    [SECTION_IN_HAND] = {"in_hand", FORM_SUMMARY, "In hand", "Yours, in hand"},
    [SECTION_HANDLED] = {"handled", FORM_SUMMARY, "Handled", "Yours, already handled"},
    [SECTION_RESOLVED] = {"resolved", FORM_SUMMARY, "Handled since an earlier digest", NULL},
    [SECTION_INHERITED] = {"inherited", FORM_SUMMARY, "Hit by another change's breakage",
                           "On your PRs, but broken by another change"},
    [SECTION_RECURRING] = {"recurring", FORM_NOISE, "Recurring, probably not the authors' fault",
                           "On your PRs, but probably a flake"},
    [SECTION_MACHINE] = {"machine", FORM_NOISE, "Machine trouble",
                         "On your PRs, but machine trouble"},
};

/* What a mail had no room for. */
typedef struct {
    int builds;
    int urgent;          /* the failures among them that need attention */
    GPtrArray *pulls;    /* const Pull *: those that the builds are on */
    GPtrArray *resolved; /* const Pull *: those whose revert or fix goes untold */
    int rows;            /* of the table of builders */
} LeftOut;

typedef struct {
    const View *view;
    Room room; /* what is left of it */
    cJSON *sections;
    LeftOut left_out;
    GHashTable *told; /* the set of the incidents that lead a card */
} SectionWriter;

/* Leaves out one of a topic's incidents, or with NULL all of them. */
static void leave_out(LeftOut *left_out, const Topic *topic, const Incident *incident)
{
    if (topic->section == SECTION_RESOLVED) {
        if (!incident)
            g_ptr_array_add(left_out->resolved, (gpointer)topic->pull);
        return;
    }
    EACH (const Failure, failure, topic->failures) {
        if (incident && failure_incident(failure) != incident)
            continue;
        left_out->builds += (int)failure->reports->len;
        left_out->urgent += failure_urgency(failure) == URGENCY_ATTENTION;
        if (failure->pull->number)
            g_ptr_array_add(left_out->pulls, (gpointer)failure->pull);
    }
}

static char *describe_builds(const LeftOut *left_out, int names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pulls = g_ptr_array_new();
    EACH (Pull, pull, left_out->pulls)
        if (g_hash_table_add(seen, pull))
            g_ptr_array_add(pulls, pull);
    GString *words = g_string_new(NULL);
    g_string_printf(words, "%d failed build%s on %u PR%s", left_out->builds,
                    text_plural(left_out->builds), pulls->len, text_plural(pulls->len));
    if (left_out->urgent)
        g_string_append_printf(words, ", with %d failure%s needing attention", left_out->urgent,
                               text_plural(left_out->urgent));
    g_autofree char *numbers = phrase_pulls(pulls, names);
    if (pulls->len && names)
        g_string_append_printf(words, " (%s)", numbers);
    return g_string_free(words, FALSE);
}

/* Names at most `names` PRs. NULL if nothing was left out. */
static char *describe_left_out(const LeftOut *left_out, int names)
{
    g_autoptr(GPtrArray) parts = list_new(g_free);
    if (left_out->builds)
        g_ptr_array_add(parts, describe_builds(left_out, names));
    g_autofree char *resolved = phrase_pulls(left_out->resolved, names);
    if (*resolved)
        g_ptr_array_add(parts, g_strconcat("the reverts or fixes of ", resolved, NULL));
    if (left_out->rows)
        g_ptr_array_add(parts, g_strdup_printf("the figures of %d builder%s", left_out->rows,
                                               text_plural(left_out->rows)));
    g_autofree char *all = list_join(parts, "; ");
    return parts->len ? g_strdup_printf("Left out to keep this mail small: %s.", all) : NULL;
}

static gboolean is_noise(Section section)
{
    return section == SECTION_RECURRING || section == SECTION_MACHINE;
}

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static cJSON *new_section(const char *key, const char *title, gboolean is_table)
{
    cJSON *section = cJSON_CreateObject();
    json_put_text(section, "key", key);
    json_put_text(section, "title", title);
    g_autofree char *capitals =
        g_str_equal(key, "builder") ? g_strdup(title) : g_ascii_strup(title, -1);
    json_take_text(section, "capitals",
                   g_strdup_printf("%-*s", is_table ? TABLE_TITLE_COLUMNS : 0, capitals));
    json_put_flag(section, "is_table", is_table);
    json_put_array(section, "cards");
    json_put_array(section, "rows");
    return section;
}

/* Takes `section`, and drops it if it is empty. */
static void add_section(SectionWriter *writer, cJSON *section)
{
    int count =
        cJSON_GetArraySize(member(section, "cards")) + cJSON_GetArraySize(member(section, "rows"));
    json_put_number(section, "count", count);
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

/* In the short digest, only the first card of a breakage that is not over gets more than a line. */
static CardForm form_of(SectionWriter *writer, const Topic *topic)
{
    CardForm form = layouts[topic->section].form;
    if (topic->was_alerted && form == FORM_DETAIL)
        return FORM_LINE;
    if (!writer->view->brief)
        return form;
    return g_hash_table_add(writer->told, (gpointer)outline_lead(topic)) && form == FORM_DETAIL
               ? FORM_SHORT
               : FORM_LINE;
}

static CardContext next_context(SectionWriter *writer, const Topic *topic)
{
    CardContext context = card_context(writer->view);
    context.names = writer->room.names;
    if (writer->view->brief)
        context.full = topic->section == SECTION_ATTENTION;
    else if (topic->section == SECTION_ATTENTION || topic->section == SECTION_UNCLEAR)
        context.full = take(&writer->room.full);
    return context;
}

/* A quiet day has room for more of each entry. */
static gboolean is_compact(const View *view)
{
    return view->brief && !view->filtered && view->outline->topics->len > QUIET_TOPICS;
}

static cJSON *card_in_room(SectionWriter *writer, const Topic *topic)
{
    CardContext context = next_context(writer, topic);
    cJSON *card = card_of_topic(&context, topic);
    cJSON *failures = card_set_form(card, form_of(writer, topic));
    json_put_flag(card, "was_alerted", topic->was_alerted && topic->section <= SECTION_UNCLEAR);
    if (is_compact(writer->view))
        card_make_compact(card, topic);
    if (writer->view->brief || topic->was_alerted || topic->incidents->len == 1)
        return card;
    cJSON_ReplaceItemInArray(failures, 0, card_new(&context, outline_lead(topic)));
    for (guint i = 1; i < topic->incidents->len; i++) {
        const Incident *incident = topic->incidents->pdata[i];
        if (take(&writer->room.entries)) {
            context = next_context(writer, topic);
            cJSON_AddItemToArray(failures, card_new(&context, incident));
        } else {
            leave_out(&writer->left_out, topic, incident);
        }
    }
    return card;
}

static void add_topic(SectionWriter *writer, cJSON *section, const Topic *topic)
{
    gboolean noise = is_noise(topic->section);
    if (!take(&writer->room.entries)) {
        if (!noise || !writer->view->brief)
            leave_out(&writer->left_out, topic, NULL);
        return;
    }
    cJSON *cards = member(section, "cards");
    cJSON *card = card_in_room(writer, topic);
    const cJSON *previous = cards->child ? cards->child->prev : NULL;
    json_put_flag(card, "follows_line", member(card, "as_line") && member(previous, "as_line"));
    json_put_flag(card, "is_first", !previous);
    cJSON_AddItemToArray(cards, card);
}

static gboolean stands_apart(const View *view, const Topic *topic)
{
    return view->is_personal && topic->own && layouts[topic->section].own_title;
}

static void add_topics(SectionWriter *writer, Section wanted, gboolean own)
{
    const View *view = writer->view;
    const SectionLayout *layout = &layouts[wanted];
    const char *title = own ? layout->own_title : layout->title;
    if (!title || (view->brief && is_noise(wanted)))
        return;
    cJSON *section = new_section(layout->key, title, FALSE);
    EACH (const Topic, topic, view->outline->topics)
        if (topic->section == wanted && stands_apart(view, topic) == own)
            add_topic(writer, section, topic);
    add_section(writer, section);
}

static void add_table(SectionWriter *writer)
{
    const char *title = table_title(writer->view);
    if (!title)
        return;
    cJSON *section = new_section("builders", title, !table_has_lines(writer->view));
    writer->left_out.rows = table_fill(section, writer->view, writer->room.rows);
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
        cJSON *section = new_section("builder", part->name, FALSE);
        EACH (const Topic, topic, part->outline->topics)
            add_topic(writer, section, topic);
        add_section(writer, section);
    }
    add_topics(writer, SECTION_STILL_RED, FALSE);
    add_topics(writer, SECTION_RESOLVED, FALSE);
}

static void add_by_pull(SectionWriter *writer)
{
    for (Section section = 0; section < SECTION_EARLIER; section++)
        add_topics(writer, section, TRUE);
    for (Section section = 0; section < SECTION_EARLIER; section++)
        add_topics(writer, section, FALSE);
}

void sections_put(cJSON *model, const View *view, const Room *room)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pulls = g_ptr_array_new(), resolved = g_ptr_array_new();
    SectionWriter writer = {view,
                            *room,
                            json_put_array(model, "sections"),
                            {.pulls = pulls, .resolved = resolved},
                            told};
    if (view->by == BY_BUILDER)
        add_by_builder(&writer);
    else
        add_by_pull(&writer);
    add_table(&writer);
    json_take_text(model, "left_out", describe_left_out(&writer.left_out, writer.room.names));
}
