#include "view/table.h"

#include "base/list.h"
#include "base/text.h"
#include "model/site_path.h"
#include "store/changes.h"
#include "template/wrap.h"
#include "view/builder_scope.h"
#include "view/builder_status.h"
#include "view/json_model.h"
#include "view/links.h"

#include <string.h>

#define SHORT_TABLE_ROWS 12
#define NAME_COLUMNS 39 /* with the count of failures */

static int count_failed(const View *view, const DigestBuilder *builder, Unlisted *unlisted)
{
    const BuilderState *state = selection_builder(view->digest->selection, builder->name);
    *unlisted = builder_status_is_watched(view->config, state) ? builder_scope_unlisted(view, state)
                                                               : (Unlisted){0};
    return builder->counts.reports + unlisted->all;
}

static char *describe_health(const View *view, const DigestBuilder *builder, const cJSON *row,
                             const Unlisted *unlisted)
{
    const char *standing = json_text(row, "standing");
    TimeFormat clock = phrase_clock(view);
    if (!standing)
        return phrase_health(&clock, builder->reports);
    g_autofree char *rest = builder_scope_describe(unlisted);
    return rest ? g_strdup_printf("%s Of its failed builds, %s.", standing, rest)
                : g_strdup(standing);
}

gboolean table_has_lines(const View *view)
{
    g_autoptr(GPtrArray) followed = builder_scope_list(view, SCOPE_FOLLOWED);
    return view->own_builders || (view->rules && followed->len);
}

/* "red since 03:12; 3 of 20 builds failed; 4 commits behind" */
static char *describe_in_line(const View *view, const DigestBuilder *builder, int failed)
{
    const BuilderState *state = selection_builder(view->digest->selection, builder->name);
    StatusContext context = builder_status_context(view);
    if (!builder_status_is_watched(view->config, state)) {
        g_autofree char *count = phrase_count(failed, "failed build");
        g_autofree char *health = phrase_health(&context.clock, builder->reports);
        return g_strconcat(count, " reported", health ? "; " : NULL, health, NULL);
    }
    BuilderStatus status = builder_status_of(&context, state);
    g_autofree char *doubt = status == STATUS_GREEN ? NULL : builder_status_doubt(&context, state);
    g_autofree char *since = phrase_time(&context.clock, state->red_since);
    GString *line = g_string_new(status == STATUS_GREEN ? "green" : "unknown");
    if (status == STATUS_RED)
        g_string_printf(line, "red since %s%s", since, state->green_revision ? "" : " or earlier");
    if (status == STATUS_GREEN && state->green_revision)
        g_string_append_printf(line, " at %.*s", PHRASE_SHA_DIGITS, state->green_revision);
    if (doubt)
        g_string_append_printf(line, " (%s)", doubt);
    g_autofree char *builds =
        phrase_count(MAX(builder_scope_count(view, state).all, failed), "build");
    g_string_append_printf(line, "; %d of %s failed", failed, builds);
    Backlog backlog = changes_backlog(context.store, state->position, state->projects, G_MAXINT);
    g_autofree char *commits = phrase_count(backlog.count, "commit");
    if (state->position)
        g_string_append_printf(line, "; %s%s", backlog.count ? commits : "up to date",
                               backlog.count ? " behind" : "");
    if (status != STATUS_GREEN && state->green_revision)
        g_string_append_printf(line, "; last green %.*s", PHRASE_SHA_DIGITS, state->green_revision);
    return g_string_free(line, FALSE);
}

static cJSON *row_of(const View *view, const DigestBuilder *builder)
{
    cJSON *row = json_builder(view, builder);
    const int *verdicts = builder->counts.verdicts;
    int other = verdicts[VERDICT_UNCLEAR] + verdicts[VERDICT_INHERITED];
    json_put_number(row, "other", other);
    Unlisted unlisted;
    int count = count_failed(view, builder, &unlisted);
    json_put_number(row, "failed", count);
    g_autofree char *failed = g_strdup_printf(" %d", count);
    g_autofree char *name = text_truncate(builder->name, WRAP_COLUMNS);
    gsize width = text_width(name, strlen(name));
    gboolean fits = width + strlen(failed) <= NAME_COLUMNS;
    json_take_text(row, "row",
                   g_strdup_printf("%s%s%*s%8d%10d%8d%6d%6d%%", name, fits ? "" : "\n",
                                   (int)(NAME_COLUMNS - (fits ? width : 0)), failed,
                                   verdicts[VERDICT_LIKELY], verdicts[VERDICT_RECURRING],
                                   verdicts[VERDICT_MACHINE], other,
                                   json_noise_percent(&builder->counts)));
    json_take_text(row, "health", describe_health(view, builder, row, &unlisted));
    json_take_text(row, "in_words",
                   table_has_lines(view) ? describe_in_line(view, builder, count) : NULL);
    json_take_text(row, "history_url",
                   links_site_url(view->config, site_path_builder(builder->name)));
    return row;
}

/* One breakage fails a dozen builders once each, and their rows would crowd out the others. */
static gboolean only_failed_once(const View *view, const DigestBuilder *builder)
{
    return !view->own_builders && view->digest->builders->len > SHORT_TABLE_ROWS &&
           digest_noise(&builder->counts) == 0 && count_failed(view, builder, &(Unlisted){0}) == 1;
}

static int compare_red_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(build_status(b) == STATUS_RED, build_status(a) == STATUS_RED);
}

/* The watched builders (const BuilderState *) that get a row without any report: those that failed,
 * and those that the reader follows. Of many followed ones, the green ones get none. */
static GPtrArray *builders_without_reports(const View *view)
{
    g_autoptr(GPtrArray) followed = builder_scope_list(view, SCOPE_FOLLOWED);
    g_autoptr(GPtrArray) asked =
        builder_scope_list(view, view->own_builders ? SCOPE_FOLLOWED : SCOPE_WHOLE);
    StatusContext context = builder_status_context(view);
    gboolean wants_all = followed->len <= SHORT_TABLE_ROWS || builder_status_is_outdated(&context);
    GPtrArray *states = g_ptr_array_new();
    EACH (BuilderState, state, view->digest->selection->builders) {
        gboolean is_wanted = g_ptr_array_find(followed, state, NULL) &&
                             (wants_all || build_status(state) != STATUS_GREEN);
        if ((is_wanted ||
             (g_ptr_array_find(asked, state, NULL) && builder_scope_count(view, state).failed)) &&
            !builder_scope_reports(view, state->name))
            g_ptr_array_add(states, state);
    }
    list_sort(states, compare_red_first);
    return states;
}

const char *table_title(const View *view)
{
    g_autoptr(GPtrArray) followed = builder_scope_list(view, SCOPE_FOLLOWED);
    if (table_has_lines(view))
        return "Your builders";
    return view->brief && !followed->len && view->by == BY_PR ? NULL : "Builders";
}

int table_fill(cJSON *section, const View *view, int most)
{
    cJSON *rows = cJSON_GetObjectItemCaseSensitive(section, "rows");
    int quiet = 0, wanted = 0;
    EACH (const DigestBuilder, builder, view->digest->builders) {
        if (view->own_builders && !g_hash_table_contains(view->own_builders, builder->name))
            continue;
        if (only_failed_once(view, builder))
            quiet++;
        else if (wanted++ < most)
            cJSON_AddItemToArray(rows, row_of(view, builder));
    }
    g_autoptr(GPtrArray) others = builders_without_reports(view);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    EACH (const BuilderState, state, others)
        if (wanted++ < most)
            cJSON_AddItemToArray(rows, row_of(view, &(DigestBuilder){state->name, none, {0}}));
    json_take_text(section, "other_rows",
                   quiet ? g_strdup_printf("%d more builder%s failed once, with no noise.", quiet,
                                           text_plural(quiet))
                         : NULL);
    return MAX(wanted - most, 0);
}
