#include "model/project.h"

#include "base/pattern.h"

gboolean project_is_other_repository(const char *own, const char *repository)
{
    return repository && g_ascii_strcasecmp(own, repository) != 0;
}

char *project_repository_of_url(const char *url)
{
    static Pattern repository = PATTERN("[^/]/([\\w.-]{1,100}/[\\w.-]{1,100})/(?:pull|commit)/");
    return url ? pattern_capture(&repository, url, 1) : NULL;
}
