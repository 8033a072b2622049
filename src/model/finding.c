#include "model/finding.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

void finding_add(GPtrArray *findings, FindingType type, int count, const char *text)
{
    Finding finding = {type, count, g_strdup(text ? text : "")};
    g_ptr_array_add(findings, g_memdup2(&finding, sizeof finding));
}

void finding_free(Finding *finding)
{
    g_free(finding->text);
    g_free(finding);
}

gboolean finding_is_among(FindingType type, const GPtrArray *findings)
{
    EACH (const Finding, finding, findings)
        if (finding->type == type)
            return TRUE;
    return FALSE;
}

char *finding_list_to_text(const GPtrArray *findings)
{
    GString *text = g_string_new(NULL);
    EACH (const Finding, finding, findings)
        g_string_append_printf(text, "%d %d %s\n", finding->type, finding->count, finding->text);
    return g_string_free(text, FALSE);
}

void finding_add_from_text(GPtrArray *findings, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        char *rest = NULL;
        FindingType type = (FindingType)strtol(*line, &rest, 10);
        int count = (int)strtol(rest, &rest, 10);
        finding_add(findings, type, count, rest + (*rest == ' '));
    }
}
