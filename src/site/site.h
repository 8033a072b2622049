/* The static site. docs/archive.md lists its pages and their templates. */
#pragma once

#include "store/context.h"
#include "view/digest.h"

typedef struct {
    const char *folder;
    const Config *config;
    Store *store;
    Mustache *templates;
    /* For a site that is kept current; otherwise NULL. */
    const char *setup; /* as site_setup gives it: a page whose model is the same is not rendered */
    const char *stamp; /* for output_dir_is_current */
} SiteRequest;

/* Replaces the files whose bytes differ, and removes those of its own that are no longer wanted. */
gboolean site_write(const SiteRequest *request, const Digest *digest, GError **error);

/* A hash of all that shapes the pages, apart from the reports: program, templates, settings and
 * rules. */
char *site_setup(const Config *config, Store *store);
