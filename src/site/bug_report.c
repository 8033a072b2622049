#include "site/bug_report.h"

#include "view/privacy.h"

#include <string.h>

#define BUILDS_LISTED 15
#define SHORTEST_FENCE 3

static void put_builds(cJSON *model, const Site *site, const GPtrArray *rows)
{
    cJSON *builds = json_put_array(model, "latest");
    for (guint i = 0; i < MIN(rows->len, BUILDS_LISTED); i++) {
        const SiteRow *row = rows->pdata[i];
        cJSON *build = json_append_object(builds);
        json_take_text(build, "date", parts_date(site, row->time));
        json_put_text(build, "builder", row->builder);
        json_put_text(build, "url", row->url);
        json_take_text(build, "label", phrase_pull_name(row->pull));
        json_put_text(build, "pr_url", row->pr_url);
    }
}

/* Puts `text` between backticks that nothing in it can close. */
static char *marked_as_code(const char *text, gsize shortest, const char *padding)
{
    gsize length = shortest;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = MAX(length, strspn(at, "`") + 1);
    g_autofree char *mark = g_strnfill(length, '`');
    return g_strconcat(mark, length > 1 ? padding : "", text, length > 1 ? padding : "", mark,
                       NULL);
}

static void put_block(cJSON *object, const char *key, const char *from)
{
    const char *text = json_text(object, from);
    json_take_text(object, key, text ? marked_as_code(text, SHORTEST_FENCE, "\n") : NULL);
}

/* Outside code, GitHub takes "@main" for a person to notify and "#1" for an issue. */
static void put_code(cJSON *object, const char *key, const char *from, gboolean in_table)
{
    g_autoptr(GString) text = g_string_new(json_text(object, from));
    if (in_table)
        g_string_replace(text, "|", "\\|", 0);
    json_take_text(object, key, marked_as_code(text->str, 1, " "));
}

gboolean bug_report_put(cJSON *model, const Site *site, const char *heading, const GPtrArray *rows,
                        GError **error)
{
    put_builds(model, site, rows);
    json_put_text(model, "heading", heading);
    privacy_mask(model); /* Markdown's escapes would hide an address from a later masking */
    put_block(model, "proof_block", "proof");
    put_block(model, "reproduce_block", "reproduce");
    put_code(model, "heading_code", "heading", FALSE);
    cJSON *row;
    cJSON_ArrayForEach (row, cJSON_GetObjectItemCaseSensitive(model, "builders"))
        put_code(row, "label_code", "label", TRUE);
    cJSON_ArrayForEach (row, cJSON_GetObjectItemCaseSensitive(model, "latest"))
        put_code(row, "builder_code", "builder", FALSE);
    g_autofree char *text =
        templates_render(site->context->templates, "site/bug-report.md", model, error);
    json_put_text(model, "bug_report", text);
    return text != NULL;
}
