#include "model/finding.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

Finding *finding_add(GPtrArray *findings, FindingType type, int count, const char *text)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){type, count, g_strdup(text ? text : ""), FALSE};
    g_ptr_array_add(findings, finding);
    return finding;
}

void finding_free(Finding *finding)
{
    g_free(finding->text);
    g_free(finding);
}

gboolean finding_is_evidence(FindingType type)
{
    return type < FINDING_DISOWNED;
}

gboolean finding_is_veto(FindingType type)
{
    return !finding_is_evidence(type) && type < FINDING_SEVERAL_CANDIDATES;
}

gboolean finding_points_elsewhere(FindingType type)
{
    return type >= FINDING_DISOWNED && type <= FINDING_NO_EFFECT;
}

gboolean finding_points_to_chance(FindingType type)
{
    return type >= FINDING_PASSED_NEXT && type <= FINDING_ONE_WORKER;
}

gboolean finding_any(const GPtrArray *findings, gboolean (*is_wanted)(FindingType))
{
    EACH (const Finding, finding, findings)
        if (is_wanted(finding->type))
            return TRUE;
    return FALSE;
}

const Finding *finding_find(const GPtrArray *findings, FindingType type)
{
    EACH (const Finding, finding, findings)
        if (finding->type == type)
            return finding;
    return NULL;
}

char *finding_list_to_text(const GPtrArray *findings)
{
    GString *text = g_string_new(NULL);
    EACH (const Finding, finding, findings)
        g_string_append_printf(text, "%d %d %d %s\n", finding->type, finding->is_detail,
                               finding->count, finding->text);
    return g_string_free(text, FALSE);
}

void finding_add_from_text(GPtrArray *findings, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        char *rest = NULL;
        FindingType type = (FindingType)strtol(*line, &rest, 10);
        gboolean is_detail = strtol(rest, &rest, 10) != 0;
        int count = (int)strtol(rest, &rest, 10);
        finding_add(findings, type, count, rest + (*rest == ' '))->is_detail = is_detail;
    }
}
