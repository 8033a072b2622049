#include "config/sample.h"

#include "config/setting.h"

#include <string.h>

static void append_heading(GString *text, const char *section)
{
    if (strcmp(section, "source") == 0)
        g_string_append(text, "\n# Any number of sources, each with a name of its own.\n"
                              "[source llvm]\n");
    else if (strcmp(section, "rule") == 0)
        g_string_append(text, "\n# Any number of rules for causes that botdigest does not know.\n"
                              "#[rule mytool]\n");
    else
        g_string_append_printf(text, "\n[%s]\n", section);
}

/* The guards of a source are switched on, so that they are there once its url is filled in. */
static gboolean is_switched_on(const Setting *setting)
{
    return strcmp(setting->section, "source") == 0 &&
           (strcmp(setting->key, "since") == 0 || strcmp(setting->key, "stale_after") == 0);
}

char *sample_config(void)
{
    GString *text = g_string_new(
        "# botdigest's settings; see botdigest.conf(5). To use one, remove the # before it.\n"
        "# A daily digest needs \"from\" and \"to\" in [digest], a source, and [smtp].\n"
        "# Try the result with \"botdigest check\".\n");
    const char *section = "";
    for (const Setting *setting = setting_table; setting->key; setting++) {
        if (strcmp(section, setting->section) != 0)
            append_heading(text, setting->section);
        section = setting->section;
        g_string_append_printf(text, "# %s\n%s%s = %s\n", setting->help,
                               is_switched_on(setting) ? "" : "#", setting->key,
                               setting->fallback ? setting->fallback : setting->example);
    }
    return g_string_free(text, FALSE);
}
