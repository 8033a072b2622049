#include "view/table.h"

#include "base/list.h"
#include "base/text.h"
#include "model/site_path.h"
#include "template/wrap.h"
#include "view/builder_status.h"
#include "view/json.h"
#include "view/links.h"

#include <string.h>

#define SHORT_TABLE_ROWS 12
#define NAME_COLUMNS 39 /* with the count of failures */

static cJSON *row_of(const View *view, const DigestBuilder *builder)
{
    cJSON *row = json_builder(builder);
    TimeFormat clock = phrase_clock(view);
    const int *verdicts = builder->counts.verdicts;
    int other = verdicts[VERDICT_UNCLEAR] + verdicts[VERDICT_INHERITED];
    json_put_number(row, "other", other);
    g_autofree char *failed = g_strdup_printf(" %u", builder->reports->len);
    g_autofree char *name = text_truncate(builder->name, WRAP_COLUMNS);
    gsize width = text_width(name, strlen(name));
    gboolean fits = width + strlen(failed) <= NAME_COLUMNS;
    json_take_text(row, "row",
                   g_strdup_printf("%s%s%*s%8d%10d%8d%6d%6d%%", name, fits ? "" : "\n",
                                   (int)(NAME_COLUMNS - (fits ? width : 0)), failed,
                                   verdicts[VERDICT_LIKELY], verdicts[VERDICT_RECURRING],
                                   verdicts[VERDICT_MACHINE], other,
                                   json_noise_percent(&builder->counts)));
    builder_status_put(row, view->config, &clock, builder_status_find(view, builder->name));
    const char *standing = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(row, "standing"));
    json_take_text(row, "health",
                   standing ? g_strdup(standing) : phrase_health(&clock, builder->reports));
    json_take_text(row, "history_url",
                   links_site_url(view->config, site_path_builder(builder->name)));
    return row;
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

const char *table_title(const View *view)
{
    g_autoptr(GPtrArray) followed = followed_builders(view);
    if (view->own_builders || (view->rules && followed->len))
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
        if (has_nothing_to_tell(view, builder))
            quiet++;
        else if (wanted++ < most)
            cJSON_AddItemToArray(rows, row_of(view, builder));
    }
    /* Followed builders get a row without any report. Of many, only the red ones do. */
    g_autoptr(GPtrArray) followed = followed_builders(view);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    EACH (const BuilderState, state, followed)
        if (!has_failed(view->digest, state->name) &&
            (state->red_since || followed->len <= SHORT_TABLE_ROWS) && wanted++ < most)
            cJSON_AddItemToArray(rows, row_of(view, &(DigestBuilder){state->name, none, {0}}));
    json_take_text(section, "other_rows",
                   quiet ? g_strdup_printf("%d more builder%s failed once, with no noise.", quiet,
                                           text_plural(quiet))
                         : NULL);
    return MAX(wanted - most, 0);
}
