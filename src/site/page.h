/* A site that is being written, and the way from one page's model to its file. */
#pragma once

#include "config/config.h"
#include "site/output_dir.h"
#include "template/templates.h"
#include "view/json.h"
#include "view/selection.h"

typedef struct {
    const Config *config;
    GTimeZone *zone;
    Store *store;
    Mustache *templates;
    const GPtrArray *entries; /* const Entry *, by time */
    GHashTable *histories;    /* the ids that have a page under failure/ */
    char *name;               /* "llvm CI" */
    OutputDir *output;
    const char *setup; /* stands for the templates and the rules; NULL to render every page */
    GError *error;     /* once it is set, no more is written */
} Site;

/* Adds what is costly to fetch. The rest of the model must change whenever that does. */
typedef void (*PageCompleter)(Site *site, cJSON *model, gconstpointer data);

typedef struct {
    const char *path;
    const char *template_name; /* below site/ */
    const char *heading;
    const char *tab;        /* the variable that marks its place in the menu; may be NULL */
    PageCompleter complete; /* may be NULL */
    gconstpointer data;
} Page;

/* Adds the variables that every page has, and writes the page. Takes `model`. */
void page_write(Site *site, const Page *page, cJSON *model);

/* The way from a page back to the site's root: "../" or "". */
const char *page_root(const char *path);
