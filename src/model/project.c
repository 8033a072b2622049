#include "model/project.h"

#include "base/pattern.h"

char *project_repository_name(const char *url)
{
    static Pattern scheme_and_login = PATTERN("(?i)^(?:[a-z][a-z+]*://)?(?:[^/]*@)?(?:www\\.)?");
    static Pattern host_end = PATTERN("^([^/:]+)(?::\\d+/|:)/*");
    static Pattern github_or_suffix = PATTERN("(?i)^(?:ssh\\.)?github\\.com/|(?:/?\\.git)?/*\\z");
    g_autofree char *bare = pattern_replace(&scheme_and_login, url, "");
    g_autofree char *place = pattern_replace(&host_end, bare, "\\1/");
    return pattern_replace(&github_or_suffix, place, "");
}

gboolean project_is_own_url(const Project *project, const char *url)
{
    if (!url || !*url)
        return TRUE;
    g_autofree char *own =
        project_repository_name(project->url ? project->url : project->repository);
    g_autofree char *other = project_repository_name(url);
    return !project_is_other_repository(own, other);
}

gboolean project_is_other_repository(const char *own, const char *repository)
{
    return repository && g_ascii_strcasecmp(own, repository) != 0;
}

char *project_repository_of_url(const char *url)
{
    static Pattern repository = PATTERN("[^/]/([\\w.-]{1,100}/[\\w.-]{1,100})/(?:pull|commit)/");
    return url ? pattern_capture(&repository, url, 1) : NULL;
}
