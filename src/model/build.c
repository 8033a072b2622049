#include "model/build.h"

#include "base/list.h"
#include "base/text.h"

void build_free(Build *build)
{
    g_free(build->revision);
    g_free(build->projects);
    g_free(build->worker);
    g_free(build);
}

gboolean build_has_passed(const Build *build)
{
    return build->result == RESULT_SUCCESS || build->result == RESULT_WARNINGS;
}

void build_state_free(BuilderState *state)
{
    g_free(state->name);
    g_free(state->green_revision);
    g_free(state);
}

gboolean build_is_watched(const char *watch, const char *builder)
{
    g_autoptr(GPtrArray) patterns = list_split(watch, ",");
    EACH (const char, pattern, patterns)
        if (text_matches(pattern, builder))
            return TRUE;
    return FALSE;
}
