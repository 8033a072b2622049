#include "view/links.h"

#include "base/pattern.h"

char *links_site_url(const Config *config, char *path)
{
    g_autofree char *relative = path;
    const char *site = config->site.url;
    return site ? g_strconcat(site, g_str_has_suffix(site, "/") ? "" : "/", relative, NULL) : NULL;
}

char *links_commit(const Config *config, const Pull *pull, const Commit *commit)
{
    if (!commit)
        return NULL;
    static Pattern pull_page = PATTERN("^(.*)/pull/\\d+\\z");
    g_autofree char *base =
        pull->url && !pull->repository ? pattern_capture(&pull_page, pull->url, 1) : NULL;
    int pr = pull_number_of_commit(pull, commit);
    if (!base || (!pr && commit->url))
        return commit_page(&config->project, pr, commit);
    return pr ? g_strdup_printf("%s/pull/%d", base, pr)
              : g_strdup_printf("%s/commit/%s", base, commit->sha);
}

cJSON *links_append(cJSON *links, char *label, char *href)
{
    gboolean first = links->child == NULL;
    cJSON *link = json_append_object(links);
    json_take_text(link, "label", label);
    json_take_text(link, "href", href);
    json_put_flag(link, "first", first);
    return link;
}
