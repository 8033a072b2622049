#include "model/project.h"

#include "base/pattern.h"
#include "base/text.h"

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
        project_repository_name(project->location ? project->location : project->repository);
    g_autofree char *other = project_repository_name(url);
    return !project_is_other_repository(own, other);
}

gboolean project_is_own_branch(const Project *project, const char *branch)
{
    if (!branch || !*branch)
        return TRUE;
    g_autofree char *reference = g_strconcat("refs/heads/", project->branch, NULL);
    return g_str_equal(branch, project->branch) || g_str_equal(branch, reference);
}

static gboolean is_on_github(const char *text)
{
    static Pattern host_or_owner =
        PATTERN("(?i)^(?:[a-z+]+://)?(?:[^/]*@)?(?:www\\.|ssh\\.)?github\\.com[/:]|^[\\w-]+/");
    return pattern_test(&host_or_owner, text);
}

gboolean project_is_repository(const char *text)
{
    static Pattern owner_and_name = PATTERN("^[\\w-]+/[\\w.-]+\\z");
    static Pattern host_and_path = PATTERN("^(?:\\w[\\w.-]*)?/\\S+\\z");
    g_autofree char *name = project_repository_name(text);
    return pattern_test(is_on_github(text) ? &owner_and_name : &host_and_path, name);
}

void project_set_repository(Project *project, const char *text)
{
    static Pattern last_two = PATTERN("[^/]*/[^/]*\\z");
    g_autofree char *name = project_repository_name(text);
    text_replace(&project->location, is_on_github(text) ? NULL : g_strdup(name));
    text_replace(&project->repository, pattern_capture(&last_two, name, 0));
}

char *project_page(const Project *project, int pr, const char *sha)
{
    if (project->location)
        return NULL;
    return pr ? g_strdup_printf("https://github.com/%s/pull/%d", project->repository, pr)
              : g_strdup_printf("https://github.com/%s/commit/%s", project->repository, sha);
}

char *project_issue_page(const Project *project, int number)
{
    return project->location
               ? NULL
               : g_strdup_printf("https://github.com/%s/issues/%d", project->repository, number);
}

gboolean project_is_other_repository(const char *own, const char *repository)
{
    return repository && g_ascii_strcasecmp(own, repository) != 0;
}

char *project_repository_of_url(const char *url)
{
    static Pattern repository = PATTERN("[^/]/([\\w.-]{1,100}/[\\w.-]{1,100})/(?:pull|commit)/");
    return pattern_capture(&repository, url, 1);
}
