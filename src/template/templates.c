#include "template/templates.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "template/builtin.h"
#include "template/overrides.h"

#include <string.h>

static char *load_builtin(const char *name, char **place, GError **error)
{
    for (const BuiltinTemplate *builtin = builtin_templates; builtin->name; builtin++) {
        if (strcmp(builtin->name, name) == 0) {
            *place = g_strconcat("built-in ", name, NULL);
            return g_strdup(builtin->text);
        }
    }
    error_set(error, ERROR_CONFIG,
              "there is no template \"%s\"; give its file name, ending included", name);
    return NULL;
}

static char *load(const char *name, char **place, gpointer folder, GError **error)
{
    if (folder && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        error_set(error, ERROR_CONFIG, "%s is not a folder; correct \"templates\" in [digest]",
                  (char *)folder);
        return NULL;
    }
    g_autofree char *path =
        folder && !strstr(name, "..") ? g_build_filename(folder, name, NULL) : NULL;
    g_autoptr(GError) cause = NULL;
    char *text = path ? text_read_file(path, LIMIT_CONFIG_BYTES, &cause) : NULL;
    if (text)
        *place = g_steal_pointer(&path);
    else if (cause && cause->code != ERROR_NO_INPUT)
        error_set(error, ERROR_CONFIG, "cannot read the template %s", cause->message);
    else
        return load_builtin(name, place, error);
    return text;
}

typedef struct {
    const char *folder;
    gboolean checked;
    GError *fault;
} Overrides;

static void overrides_free(gpointer data)
{
    Overrides *overrides = data;
    g_clear_error(&overrides->fault);
    g_free(overrides);
}

/* The check waits for the first template, so that a mistake stops no command that renders none. */
static char *load_checked(const char *name, char **place, gpointer data, GError **error)
{
    Overrides *overrides = data;
    if (!overrides->checked)
        overrides_check(overrides->folder, load, &overrides->fault);
    overrides->checked = TRUE;
    if (!overrides->fault)
        return load(name, place, (char *)overrides->folder, error);
    g_propagate_error(error, g_error_copy(overrides->fault));
    return NULL;
}

Mustache *templates_open(const char *folder)
{
    if (!folder)
        return mustache_new(load, NULL);
    Overrides *overrides = g_new(Overrides, 1);
    *overrides = (Overrides){.folder = folder};
    return mustache_new_full(load_checked, overrides, overrides_free);
}

char *templates_render(Mustache *templates, const char *name, const cJSON *model, GError **error)
{
    static const char *const markup[] = {".html", ".xml", ".svg", NULL};
    const char *ending = strrchr(name, '.');
    Escape escape = text_choice(ending, markup) >= 0 ? ESCAPE_HTML
                    : g_strcmp0(ending, ".md") == 0  ? ESCAPE_MARKDOWN
                                                     : ESCAPE_NONE;
    return mustache_render(templates, name, model, escape, error);
}

gboolean templates_check(Mustache *templates, GError **error)
{
    for (const BuiltinTemplate *builtin = builtin_templates; builtin->name; builtin++)
        if (!mustache_check(templates, builtin->name, error))
            return FALSE;
    return TRUE;
}
