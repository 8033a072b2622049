#include "cli/target.h"

#include "base/pattern.h"
#include "model/pull.h"

#include <stdlib.h>

static Pattern pull_pattern = PATTERN(
    "^(?|#?()|([\\w.-]+/[\\w.-]+)#|https?://\\S*?([^/\\s]+/[^/\\s]+)/pull/)(\\d{1,9})(?:[/#?]\\S*)?$");
static Pattern id_pattern =
    PATTERN("^(?|(f[0-9a-f]+)|(?:\\S*/incident/)?(i[0-9a-f]+)(?:\\.html\\S*)?)$");

char *target_pull(const Config *config, const char *target)
{
    g_autofree char *number = pattern_capture(&pull_pattern, target, 2);
    g_autofree char *repository = pattern_capture(&pull_pattern, target, 1);
    gboolean is_other = repository && *repository &&
                        project_is_other_repository(config->project.repository, repository);
    return number ? pull_name_of(is_other ? repository : NULL, (int)strtol(number, NULL, 10))
                  : NULL;
}

char *target_id(const char *target)
{
    return pattern_capture(&id_pattern, target, 1);
}
