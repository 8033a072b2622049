/* The site while it is written, and the rendering of one page from its model. */
#pragma once

#include "site/output_dir.h"
#include "store/context.h"
#include "store/site_pages.h"
#include "view/builder_status.h"
#include "view/json_model.h"
#include "view/links.h"
#include "view/phrase.h"

typedef struct {
    const Context *context;
    Store *store;
    GTimeZone *zone;
    Window window;
    const Filter *filter; /* may be NULL */
    TimeFormat clock;
    gint64 polled; /* from load_last_poll */
    char *name;    /* "llvm CI" */
    OutputDir *output;

    /* These are set only if a window or a filter leaves reports out. */
    GArray *shown;     /* gint64: the serials of the others */
    GHashTable *paths; /* the set of its pages, apart from those of days */
    gboolean has_dead_ends;

    /* What several pages show is read once. */
    GPtrArray *builders; /* BuilderState *: the watched ones */
    Selection *selection;
    Selection *brief;
    GHashTable *cards;      /* an incident's id to its card */
    GHashTable *day_counts; /* a day's start to its Counts */
} Site;

/* Whether neither a window nor a filter leaves reports out. */
gboolean page_shows_everything(const Site *site);

StatusContext page_status_context(const Site *site);

/* Where the links lead whose pages such a site lacks. */
#define PAGE_LEFT_OUT "left-out.html"

typedef struct {
    const char *path;
    const char *template_name; /* below site/ */
    const char *heading;
    const char *tab; /* the variable that marks its place in the menu; may be NULL */
} Page;

/* Adds the variables that every page has, and writes the page. Takes `model`. */
gboolean page_write(Site *site, const Page *page, cJSON *model, GError **error);

/* Writes a file that has no template. */
gboolean page_write_text(Site *site, const char *path, const char *text, GError **error);

gboolean page_remove(Site *site, const char *path, GError **error);

/* Writes a page that lists `links`, and forwards to it if there is only one. With none, it removes
 * the page. Takes `links`. */
gboolean page_write_forward(Site *site, const char *path, const char *heading, cJSON *links,
                            GError **error);

/* The way from a page back to the site's root: "../" or "". */
const char *page_root(const char *path);
