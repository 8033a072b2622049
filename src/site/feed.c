#include "site/feed.h"

#include "base/list.h"
#include "model/site_path.h"
#include "site/cards.h"
#include "store/notes.h"
#include "view/note_card.h"
#include "view/reason.h"

#define BUILDERS_NAMED 6

/* Without the site's URL a link is relative, and readers resolve it against the feed's address. */
static char *url_of(const Site *site, const char *root, const char *href)
{
    char *absolute = links_site_url(site->context->config, g_strdup(href));
    return absolute ? absolute : g_strconcat(root, href, NULL);
}

/* The rows of each failure (GPtrArray *, oldest first), the one that began last first. Builds with
 * no PR are unrelated to each other, even where they fail alike. */
static GPtrArray *group_by_failure(const GPtrArray *rows)
{
    GPtrArray *failures = list_new(g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = rows->len; i-- > 0;) {
        SiteRow *row = rows->pdata[i];
        char *key = g_strconcat(*row->pull ? row->pull : row->url, " ", row->cause->id, NULL);
        GPtrArray *failure = g_hash_table_lookup(by_key, key);
        if (!failure)
            g_ptr_array_insert(failures, 0, failure = g_ptr_array_new());
        g_hash_table_insert(by_key, key, failure);
        g_ptr_array_add(failure, row);
    }
    return failures;
}

/* Returns the time of the last. */
static gint64 put_notes(cJSON *item, const Site *site, const Incident *incident)
{
    json_take_text(item, "note_words", note_card_describe(&site->clock, incident));
    const GPtrArray *notes = incident->notes;
    return notes->len ? ((const Note *)notes->pdata[notes->len - 1])->time : 0;
}

/* A feed is not written again for news of a flake's other hits, so a hit has only its own notes. */
static gint64 put_hit(cJSON *item, const Site *site, const SiteRow *row)
{
    g_autoptr(Incident) flake = incident_new();
    flake->verdict = VERDICT_RECURRING;
    notes_read_of_report(site->store, row->serial, flake->notes);
    for (guint i = flake->notes->len; i-- > 0;) {
        NoteAction action = ((const Note *)flake->notes->pdata[i])->action;
        if (action != NOTE_FLAKE && action != NOTE_ISSUE)
            g_ptr_array_remove_index(flake->notes, i);
    }
    json_put_text(item, "reason", PARTS_FLAKE_REASON);
    return put_notes(item, site, flake);
}

/* Returns when a commit or a note last changed the incident, or 0. */
static gint64 put_incident(cJSON *item, Site *site, const SiteRow *row)
{
    const Incident *incident =
        row->verdict == VERDICT_RECURRING ? NULL : cards_brief_incident(site, row->incident);
    if (!incident)
        return put_hit(item, site, row);
    json_take_text(item, "reason",
                   row->verdict == VERDICT_INHERITED
                       ? reason_of_inherited(incident)
                       : reason_of_sighting(incident->lead, site->zone));
    json_take_text(item, "outcome", phrase_sentence(phrase_closing(&site->clock, incident)));
    const Commit *closing = phrase_closing_commit(incident);
    gint64 noted = put_notes(item, site, incident);
    return MAX(closing ? closing->time : 0, noted);
}

/* Returns when the failure last changed. */
static gint64 append_item(cJSON *items, Site *site, const char *root, const GPtrArray *rows)
{
    const SiteRow *first = rows->pdata[0], *last = rows->pdata[rows->len - 1];
    cJSON *item = json_append_object(items);
    /* The first build names the entry, since better rules may change the failure's id. */
    g_autofree char *id =
        g_strjoin("/", first->url, first->is_further ? first->cause->id : NULL, NULL);
    json_take_text(item, "id", g_uri_escape_string(id, ":/#?=&%", FALSE));
    g_autofree char *page = site_path_incident(first->incident);
    json_take_text(item, "link", url_of(site, root, page));
    json_take_text(item, "label", phrase_pull_name(first->pull));
    json_put_text(item, "title", first->title);
    json_put_text(item, "author", first->author);
    json_take_text(item, "cause", phrase_cause(first->cause));
    g_autoptr(GPtrArray) builders = list_new(g_free);
    EACH (const SiteRow, row, rows)
        list_add_string_once(builders, row->builder);
    json_take_text(item, "builder_names", phrase_some(builders, BUILDERS_NAMED));
    json_put_text(item, "verdict", verdict_names[first->verdict]);
    gint64 closed = put_incident(item, site, first), updated = MAX(closed, last->time);
    json_take_text(item, "published", moment_iso(first->time));
    json_take_text(item, "updated", moment_iso(updated));
    return updated;
}

gboolean feed_write(Site *site, const char *path, const char *page, const char *title,
                    const GPtrArray *rows, guint most, GError **error)
{
    const char *root = page_root(path);
    g_autoptr(GPtrArray) failures = group_by_failure(rows);
    cJSON *model = cJSON_CreateObject();
    cJSON *items = json_put_array(model, "items");
    gint64 updated = 0;
    for (guint i = 0; i < MIN(failures->len, most); i++) {
        gint64 changed = append_item(items, site, root, failures->pdata[i]);
        updated = MAX(updated, changed);
    }
    json_take_text(model, "id", url_of(site, "urn:botdigest:", path));
    json_take_text(model, "self", url_of(site, root, path));
    json_take_text(model, "link", url_of(site, root, page));
    json_take_text(model, "updated", moment_iso(updated));
    return page_write(site, &(Page){.path = path, "feed.xml", title}, model, error);
}
