#include "site/site.h"

#include "base/list.h"
#include "base/text.h"
#include "build-config.h"
#include "incidents/update.h"
#include "site/page_update.h"
#include "site/pages.h"
#include "store/queries.h"
#include "view/load.h"

/* In the store: a random name for its history of revisions, and the highest that a site was given.
 * A store that is restored gives the same revisions again, to other changes. */
#define HISTORY "site_history"
#define GIVEN "site_revision"

/* What a kept site was written from. */
typedef struct {
    char *origin;    /* the store's history, and the hash of the setup */
    gint64 revision; /* all pages have the changes up to this one */
    gint64 begun;    /* and some may have those up to this one */
    gint64 as_of;
} SiteStamp;

static void stamp_clear(SiteStamp *stamp)
{
    g_free(stamp->origin);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteStamp, stamp_clear)

static gint64 number_in(const char *text)
{
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

static SiteStamp read_stamp(const OutputDir *output)
{
    g_autofree char *text = output_dir_stamp(output);
    g_autoptr(GPtrArray) words = list_split(text, " ");
    if (words->len != 4 || !g_str_has_suffix(text, "\n") ||
        !output_dir_has(output, SITE_FRONT_PAGE))
        return (SiteStamp){0};
    return (SiteStamp){g_strdup(words->pdata[0]), number_in(words->pdata[1]),
                       number_in(words->pdata[2]), number_in(words->pdata[3])};
}

static gboolean write_stamp(OutputDir *output, const SiteStamp *stamp, GError **error)
{
    g_autofree char *text =
        g_strdup_printf("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n",
                        stamp->origin, stamp->revision, stamp->begun, stamp->as_of);
    return output_dir_set_stamp(output, text, error);
}

/* The subject prefix without its brackets. */
static char *name_of(const Config *config)
{
    g_autofree char *prefix = g_strdelimit(g_strdup(config->digest.subject_prefix), "[]", ' ');
    g_autofree char *name = text_one_line(prefix);
    return g_strdup(*name ? name : "Buildbot");
}

static Site site_new(const Context *context, const Window *window, const Filter *filter)
{
    GTimeZone *zone = context->config->digest.timezone;
    return (Site){.context = context,
                  .store = context->store,
                  .zone = zone,
                  .window = *window,
                  .filter = filter,
                  .clock.zone = zone,
                  .polled = load_last_poll(context),
                  .name = name_of(context->config),
                  .day_counts = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

static void site_clear(Site *site)
{
    g_clear_pointer(&site->output, output_dir_free);
    g_clear_pointer(&site->shown, g_array_unref);
    g_clear_pointer(&site->paths, g_hash_table_unref);
    g_clear_pointer(&site->selection, selection_free);
    g_clear_pointer(&site->brief, selection_free);
    g_clear_pointer(&site->cards, g_hash_table_unref);
    g_hash_table_unref(site->day_counts);
    g_clear_pointer(&site->builders, g_ptr_array_unref);
    g_free(site->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, site_clear)

static gboolean choose_part(const Selection *part, gpointer data, G_GNUC_UNUSED GError **error)
{
    Site *site = data;
    EACH (const Failure, failure, part->failures)
        EACH (const Report, report, failure->reports)
            if (digest_match(site->filter, report, failure) != CHOICE_SKIP)
                g_array_append_vals(site->shown, &report->serial, 1);
    return TRUE;
}

static gboolean choose_reports(Site *site, GError **error)
{
    if (page_shows_everything(site))
        return TRUE;
    site->shown = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) serials = queries_for_filter(site->store, &site->window, site->filter);
    return load_in_parts(site->context, &site->window, serials, choose_part, site, error);
}

/* Ends the transaction, in which all pages see the store at one moment. */
static gboolean write_pages(Site *site, gint64 after, GError **error)
{
    site->builders = builder_status_all_watched(site->context->config, site->store);
    gboolean written = choose_reports(site, error);
    site_rows_limit(site->store, site->shown);
    written = written && page_update_all(site, after, error);
    site_rows_limit(site->store, NULL);
    return store_commit(site->store, written ? error : NULL) && written &&
           output_dir_finish(site->output, after == UPDATE_ALL, error);
}

gboolean site_export(const Context *context, const char *folder, const Window *window,
                     const Filter *filter, GError **error)
{
    g_auto(Site) site = site_new(context, window, filter);
    site.output = output_dir_open(folder, error);
    if (!site.output || !output_dir_set_stamp(site.output, NULL, error) ||
        !incidents_begin_reading(context, error))
        return FALSE;
    site.clock.as_of = load_as_of(context, window);
    return write_pages(&site, UPDATE_ALL, error);
}

/* A hash of what every page depends on, apart from the store. */
static char *hash_setup(const Config *config)
{
    g_autofree char *templates = templates_hash(config->digest.templates, "site/");
    const char *const parts[] = {
        PACKAGE_VERSION,
        templates,
        config->project.repository,
        config->buildbot.watch,
        config->site.url,
        config->digest.subject_prefix,
        config->subscriptions.url,
        g_time_zone_get_identifier(config->digest.timezone),
    };
    g_autoptr(GString) all = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(all, "%s\n", parts[i] ? parts[i] : "");
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, all->str, -1);
}

static char *origin_of(Store *store, const char *setup)
{
    g_autofree char *history = store_get(store, HISTORY);
    return g_strjoin("/", setup, history, NULL);
}

/* Makes `stamp` that of an update which has begun, and records that in the store. Its revision
 * becomes UPDATE_ALL if the folder cannot be trusted. */
static gboolean begin_update(Site *site, SiteStamp *stamp, GError **error)
{
    Store *store = site->store;
    g_autofree char *setup = hash_setup(site->context->config);
    store_begin(store);
    gint64 now = site->clock.as_of = load_as_of(site->context, &site->window);
    g_autofree char *origin = origin_of(store, setup);
    gint64 given = store_get_number(store, GIVEN);
    if (g_strcmp0(origin, stamp->origin) != 0 || stamp->begun > given ||
        revisions_are_all_newer(store, stamp->revision)) {
        g_autofree char *history = g_uuid_string_random();
        store_set(store, HISTORY, history);
        text_replace(&stamp->origin, origin_of(store, setup));
        stamp->revision = UPDATE_ALL;
    } else {
        revisions_add_aged(store, MIN(stamp->as_of, now), MAX(stamp->as_of, now),
                           PHRASE_RED_CURRENT);
    }
    builder_page_note_poll(site);
    stamp->begun = revisions_latest(store);
    stamp->as_of = now;
    if (stamp->begun != given)
        store_set_number(store, GIVEN, stamp->begun);
    return store_commit(store, error);
}

gboolean site_keep(const Context *context, const char *folder, GError **error)
{
    site_pages_remove_old_index(context->store);
    if (!folder)
        return TRUE;
    g_auto(Site) site = site_new(context, &WINDOW_ALL, NULL);
    site.output = incidents_update(context, error) ? output_dir_open(folder, error) : NULL;
    if (!site.output)
        return FALSE;
    g_auto(SiteStamp) stamp = read_stamp(site.output);
    if (!begin_update(&site, &stamp, error))
        return FALSE;
    gboolean has_news = stamp.revision != stamp.begun;
    if (stamp.revision == UPDATE_ALL ? !output_dir_set_stamp(site.output, NULL, error)
                                     : has_news && !write_stamp(site.output, &stamp, error))
        return FALSE;
    store_begin_reading(site.store);
    if (!write_pages(&site, stamp.revision, error))
        return FALSE;
    stamp.revision = stamp.begun;
    return !has_news || write_stamp(site.output, &stamp, error);
}
