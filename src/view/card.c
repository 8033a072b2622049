#include "view/card.h"

#include "base/list.h"
#include "base/text.h"
#include "model/site_path.h"
#include "template/wrap.h"
#include "view/phrase.h"

#include <string.h>

#define TITLE_CHARS 160
#define LINE_CHARS 160
#define LINES_SHOWN 2
#define OTHER_CAUSES_SHOWN 3
#define BUILDERS_NAMED 6
#define BUILDERS_NAMED_BRIEFLY 3
#define LINKS_SHOWN 12
#define ECHO_BYTES 30
#define NAME_COLUMNS 45 /* with the count of failures */

static TimeFormat clock_of(const View *view)
{
    return (TimeFormat){view->zone, &view->digest->window};
}

static char *blamed_in(const Failure *failure)
{
    g_autoptr(GPtrArray) names = list_new(g_free);
    EACH (const Person, person, failure_first_report(failure)->blamed)
        list_add_string_once(names, person_label(person));
    g_autofree char *some = phrase_some(names, BUILDERS_NAMED);
    return names->len ? g_strconcat("blamed: ", some, NULL) : NULL;
}

cJSON *card_pull(const View *view, const Pull *pull, const Failure *failure)
{
    cJSON *card = cJSON_CreateObject();
    TimeFormat clock = clock_of(view);
    const Report *lone = pull->number ? NULL : failure_first_report(failure);
    json_take_text(card, "label",
                   lone ? g_strdup(lone->builder) : g_strdup_printf("#%d", pull->number));
    json_put_text(card, "url", lone ? lone->url : pull->url);
    json_take_text(card, "title",
                   lone          ? g_strdup("in a build with no PR")
                   : pull->title ? text_truncate(pull->title, TITLE_CHARS)
                                 : NULL);
    json_take_text(card, "author",
                   lone ? blamed_in(failure) : g_strdup(person_label(pull->author)));
    json_take_text(card, "resolution", phrase_resolution(&clock, pull));
    json_take_text(card, "resolution_url", phrase_resolution_url(pull));
    json_take_text(card, "history_url", view_site_url(view->config, site_path_pull(pull->number)));
    json_put_flag(card, "urgent", failure && failure_urgency(failure) != URGENCY_UNCLEAR);
    json_put_flag(card, "has_pr", !lone);
    json_put_array(card, "failures");
    return card;
}

/* The summary is made of the tool's message and what that quotes, so those lines only repeat it. */
static gboolean adds_nothing(const char *line, const Cause *cause)
{
    gsize length = strlen(cause->summary), part = MIN(length, ECHO_BYTES);
    gboolean echoes = memmem(line, strlen(line), cause->summary, part) ||
                      memmem(line, strlen(line), cause->summary + length - part, part) ||
                      strstr(cause->summary, line);
    return echoes || !line[strspn(line, " ^~|")] || (cause->test && strstr(line, cause->test)) ||
           (cause->file && g_str_has_prefix(line, cause->file));
}

static void put_proof(cJSON *card, const Cause *cause)
{
    g_autoptr(GPtrArray) lines = list_new(g_free);
    EACH (const char, line, cause->excerpt) {
        g_autofree char *plain = text_one_line(line);
        if (lines->len < LINES_SHOWN && !adds_nothing(plain, cause))
            g_ptr_array_add(lines, text_truncate(plain, LINE_CHARS));
    }
    json_put_strings(card, "lines", lines);
}

static void put_cause(cJSON *card, const Cause *cause)
{
    json_put_text(card, "id", cause->id);
    json_put_text(card, "test", cause->test);
    json_take_text(card, "place", phrase_place(cause));
    json_put_text(card, "summary", cause->summary);
    json_take_text(card, "cause", phrase_cause(cause));
}

static void put_other_causes(cJSON *card, const Failure *failure)
{
    g_autoptr(GPtrArray) causes = failure_other_causes(failure);
    g_autoptr(GPtrArray) lines = list_new(g_free);
    for (guint i = 0; i < MIN(causes->len, OTHER_CAUSES_SHOWN); i++)
        g_ptr_array_add(lines, phrase_cause(causes->pdata[i]));
    if (causes->len > lines->len)
        g_ptr_array_add(lines, phrase_count(causes->len - lines->len, "more cause"));
    json_put_strings(card, "others", lines);
}

static void put_build_links(cJSON *card, const Failure *failure, guint most)
{
    cJSON *links = json_put_array(card, "links");
    guint shown = MIN(failure->reports->len, most);
    for (guint i = 0; i < shown; i++) {
        const Report *report = failure->reports->pdata[i];
        cJSON *link = json_append_object(links);
        json_put_text(link, "label", report->builder);
        json_put_text(link, "url", report->url);
        json_put_flag(link, "last", i + 1 == shown);
    }
    json_put_number(card, "more_links", failure->reports->len - shown);
}

static char *after_revert_in(const Failure *failure)
{
    guint late = 0;
    EACH (const Report, report, failure->reports)
        late += failure_after_revert(failure->pull, report);
    if (late == failure->reports->len)
        return g_strdup(late == 1 ? "Reported after the revert."
                                  : "All reported after the revert.");
    return late ? g_strdup_printf("%u reported after the revert.", late) : NULL;
}

static char *health_of(const View *view, const Failure *failure)
{
    TimeFormat clock = clock_of(view);
    g_autofree char *health = phrase_health(&clock, failure->reports);
    gint64 age = view->digest->window.until - failure_first_report(failure)->time;
    Health state = failure_health(failure->reports);
    if (!health || !phrase_is_current(&clock, &state) || age < HOUR)
        return phrase_sentence(g_steal_pointer(&health));
    g_autofree char *span = moment_describe_span(age);
    return phrase_sentence(g_strconcat(health, ", after ", span, NULL));
}

cJSON *card_failure(const View *view, const Failure *failure, gboolean full)
{
    const Report *first = failure_first_report(failure);
    const Cause *cause = failure_cause(failure);
    TimeFormat clock = clock_of(view);
    g_autoptr(GPtrArray) builders = failure_builders(failure);
    g_autofree char *count = phrase_count(builders->len, "builder");
    g_autofree char *when = phrase_at(&clock, first->time);
    gboolean several = builders->len > 1;

    cJSON *card = cJSON_CreateObject();
    put_cause(card, cause);
    json_put_flag(card, "full", full);
    json_put_text(card, "kind", phrase_kind(cause->kind));
    json_take_text(card, "extent",
                   g_strdup_printf("on %s, %s%s", count, several ? "first " : "", when));
    json_put_text(card, "reason", failure->reason);
    json_put_flag(card, "several", several);
    json_take_text(card, "builder_names",
                   phrase_some(builders, full ? BUILDERS_NAMED : BUILDERS_NAMED_BRIEFLY));
    json_take_text(card, "health", health_of(view, failure));
    json_take_text(card, "after_revert", after_revert_in(failure));
    json_put_text(card, "build_url", first->url);
    json_put_text(card, "log_url", first->log_url);
    json_put_text(card, "reproduce", cause->reproduce);
    put_build_links(card, failure, full ? LINKS_SHOWN : BUILDERS_NAMED_BRIEFLY);
    put_other_causes(card, failure);
    put_proof(card, cause);
    return card;
}

/* Lists the PRs of some reports: the first few with a link to their build, the rest by number. */
static void put_spread(cJSON *card, const View *view, GPtrArray *reports, int names)
{
    list_sort(reports, report_compare);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) builders = list_new(g_free);
    g_autoptr(GPtrArray) unlinked = list_new(g_free);
    cJSON *links = json_put_array(card, "links");
    int linked = 0;
    EACH (const Report, report, reports) {
        list_add_string_once(builders, report->builder);
        if (!report->pr || !g_hash_table_add(seen, GINT_TO_POINTER(report->pr)))
            continue;
        char *label = g_strdup_printf("#%d", report->pr);
        if (linked == LINKS_SHOWN) {
            g_ptr_array_add(unlinked, label);
            continue;
        }
        cJSON *link = json_append_object(links);
        json_take_text(link, "label", label);
        json_put_text(link, "url", report->url);
        json_put_flag(link, "first", linked++ == 0);
    }
    TimeFormat clock = clock_of(view);
    const Report *first = reports->pdata[0], *last = reports->pdata[reports->len - 1];
    g_autofree char *count =
        linked ? phrase_count(g_hash_table_size(seen), "PR") : phrase_count(reports->len, "build");
    g_autofree char *when =
        reports->len > 1 ? phrase_time(&clock, first->time) : phrase_at(&clock, first->time);
    json_take_text(card, "extent",
                   g_strconcat(count, reports->len > 1 ? " since " : " ", when, NULL));
    json_put_flag(card, "has_pr", linked > 0);
    json_take_text(card, "more_names", phrase_some(unlinked, MAX(names - linked, 0)));
    json_take_text(card, "builder_names", phrase_some(builders, BUILDERS_NAMED_BRIEFLY));
    json_take_text(card, "health", phrase_sentence(phrase_health(&clock, reports)));
    json_put_text(card, "build_url", last->url);
}

cJSON *card_repeat(const View *view, const GPtrArray *failures, int names)
{
    const Failure *latest = failures->pdata[0];
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    EACH (const Failure, failure, failures) {
        g_ptr_array_extend(reports, failure->reports, NULL, NULL);
        if (report_compare(failure_first_report(failure), failure_first_report(latest)) > 0)
            latest = failure;
    }
    const Cause *cause = failure_cause(latest);
    cJSON *card = cJSON_CreateObject();
    put_cause(card, cause);
    put_spread(card, view, reports, names);
    json_put_text(card, "reason", latest->reason);
    json_take_text(card, "history_url", view_site_url(view->config, site_path_failure(cause->id)));
    return card;
}

cJSON *card_worker(const View *view, GPtrArray *reports, int names)
{
    cJSON *card = cJSON_CreateObject();
    put_spread(card, view, reports, names);
    const Report *first = reports->pdata[0];
    g_autoptr(GPtrArray) summaries = list_new(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Report, report, reports)
        if (g_hash_table_add(seen, report_main_cause(report)->id) &&
            summaries->len < OTHER_CAUSES_SHOWN)
            list_add_string_once(summaries, report_main_cause(report)->summary);
    json_put_text(card, "worker", first->worker ? first->worker : first->builder);
    json_take_text(card, "summary", list_join(summaries, "; "));
    return card;
}

cJSON *card_builder(const View *view, const DigestBuilder *builder)
{
    cJSON *card = json_builder(builder);
    TimeFormat clock = clock_of(view);
    int noise = (int)cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(card, "noise_percent"));
    g_autofree char *failed = g_strdup_printf(" %u", builder->reports->len);
    g_autofree char *name = text_truncate(builder->name, WRAP_COLUMNS);
    gsize width = text_width(name, strlen(name));
    gboolean fits = width + strlen(failed) <= NAME_COLUMNS;
    json_take_text(card, "row",
                   g_strdup_printf("%s%s%*s%8d%10d%8d%6d%%", name, fits ? "" : "\n",
                                   (int)(NAME_COLUMNS - (fits ? width : 0)), failed,
                                   builder->verdicts[VERDICT_LIKELY],
                                   builder->verdicts[VERDICT_RECURRING],
                                   builder->verdicts[VERDICT_MACHINE], noise));
    json_take_text(card, "health", phrase_health(&clock, builder->reports));
    json_take_text(card, "history_url",
                   view_site_url(view->config, site_path_builder(builder->name)));
    return card;
}
