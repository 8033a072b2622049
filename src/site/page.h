/* The site while it is written, and the rendering of one page from its model. */
#pragma once

#include "site/output_dir.h"
#include "store/context.h"
#include "store/site_entries.h"
#include "store/site_index.h"
#include "view/json.h"
#include "view/links.h"
#include "view/phrase.h"

/* The kinds of pages that are made from the index, each for a key. */
typedef enum {
    PAGE_DAY, /* "2026-03-03" */
    PAGE_FAILURE,
    PAGE_BUILDER,
    PAGE_AUTHOR,
    PAGE_KIND_COUNT,
} PageKind;

typedef struct {
    const Context *context;
    GTimeZone *zone;
    Window window;
    const Filter *filter; /* may be NULL */
    gboolean is_kept;     /* its index lasts until the next run */
    TimeFormat clock;
    char *name; /* "llvm CI" */

    Store *index;
    OutputDir *output;
    char *owner;                        /* of the parts and files that are now put */
    GHashTable *stale[PAGE_KIND_COUNT]; /* sets of the keys whose pages must be written */
} Site;

/* Whether neither a window nor a filter leaves reports out. */
gboolean page_shows_everything(const Site *site);

/* Makes this the owner. What it made before goes, unless it is made again. */
void page_begin(Site *site, const char *kind, const char *key);

/* `key` may be NULL. */
void page_mark_stale(Site *site, PageKind kind, const char *key);

/* Adds the parts of a model that are costly to load. It is not called if the rest of the model is
 * unchanged, so the rest must change whenever these parts do. */
typedef gboolean (*PageCompleter)(Site *site, cJSON *model, gconstpointer data, GError **error);

typedef struct {
    const char *path;
    const char *template_name; /* below site/ */
    const char *heading;
    const char *tab;        /* the variable that marks its place in the menu; may be NULL */
    PageCompleter complete; /* may be NULL */
    gconstpointer data;
} Page;

/* Adds the variables that every page has, and writes the page. Takes `model`. */
gboolean page_write(Site *site, const Page *page, cJSON *model, GError **error);

/* Writes a file that has no template. */
gboolean page_write_text(Site *site, const char *path, const char *text, GError **error);

/* The way from a page back to the site's root: "../" or "". */
const char *page_root(const char *path);
