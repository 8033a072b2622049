/* Renders one page of the site from its model, and writes it. */
#pragma once

#include "site/output_dir.h"
#include "store/context.h"
#include "view/entries.h"
#include "view/json.h"
#include "view/links.h"
#include "view/phrase.h"

typedef struct {
    const Config *config;
    GTimeZone *zone;
    Store *store;
    Mustache *templates;
    const Digest *digest;
    const GPtrArray *entries; /* const Entry *, by time: the digest's */
    GHashTable *pages;        /* as in a View */
    TimeFormat clock;
    char *name; /* "llvm CI" */
    OutputDir *output;
    const char *setup; /* stands for the templates and the rules; NULL to render every page */
} Site;

/* A view of some of the site's reports. `outline` may be NULL. */
View page_view(const Site *site, const Digest *digest, const Outline *outline);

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

/* The way from a page back to the site's root: "../" or "". */
const char *page_root(const char *path);
