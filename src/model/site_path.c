#include "model/site_path.h"

#include "base/moment.h"
#include "base/text.h"

#include <string.h>

#define SLUG_MAX_BYTES 100
#define SLUG_HASH_DIGITS 8

/* `name` as one safe component of a path. Different names give different results, even where
 * file names ignore letter case. */
static char *slug_of(const char *name)
{
    g_autofree char *slug = g_ascii_strdown(name, (gssize)MIN(strlen(name), SLUG_MAX_BYTES));
    g_strcanon(slug, G_CSET_a_2_z G_CSET_DIGITS "_-.", '_');
    if (*slug == '.')
        *slug = '_';
    if (strcmp(slug, name) == 0)
        return g_steal_pointer(&slug);
    g_autofree char *hash = text_hash(name, SLUG_HASH_DIGITS);
    return g_strconcat(slug, "~", hash, NULL);
}

char *site_path_day(gint64 moment, GTimeZone *zone)
{
    return moment_format(moment, zone, "day/%Y-%m-%d.html");
}

char *site_path_pull(const Pull *pull)
{
    if (!pull->number)
        return g_strdup("pr/none.html");
    g_autofree char *slug = pull->repository ? slug_of(pull->repository) : NULL;
    return g_strdup_printf("pr/%s%s%d.html", slug ? slug : "", slug ? "-" : "", pull->number);
}

char *site_path_no_pull(gint64 moment, GTimeZone *zone)
{
    return moment_format(moment, zone, "pr/none-%Y-%m-%d.html");
}

char *site_path_anchor(const char *builder, gint64 number)
{
    g_autofree char *slug = slug_of(builder);
    return g_strdup_printf("%s-%" G_GINT64_FORMAT, slug, number);
}

static char *named_file(const char *folder, const char *name, const char *ending)
{
    g_autofree char *slug = slug_of(name);
    return g_strconcat(folder, slug, ending, NULL);
}

char *site_path_builder_feed(const char *name)
{
    return named_file("builder/", name, ".xml");
}

char *site_path_builder(const char *name)
{
    return named_file("builder/", name, ".html");
}

char *site_path_author(const char *name)
{
    return named_file("author/", name, ".html");
}

char *site_path_author_feed(const char *name)
{
    return named_file("author/", name, ".xml");
}

char *site_path_incident(const char *id)
{
    return g_strconcat("incident/", id, ".html", NULL);
}

char *site_path_failure(const char *id)
{
    return g_strconcat("failure/", id, ".html", NULL);
}
