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
    GError *faults[FAMILY_COUNT];
} Overrides;

static void overrides_free(gpointer data)
{
    Overrides *overrides = data;
    for (FamilyId family = 0; family < FAMILY_COUNT; family++)
        g_clear_error(&overrides->faults[family]);
    g_free(overrides);
}

static char *load_override(const char *name, char **place, gpointer overrides, GError **error)
{
    return load(name, place, (char *)((Overrides *)overrides)->folder, error);
}

Mustache *templates_open(const char *folder)
{
    Overrides *overrides = g_new(Overrides, 1);
    *overrides = (Overrides){.folder = folder};
    return mustache_new_full(load_override, overrides, overrides_free);
}

/* The check waits for the first template, so a command that renders none does not pay for it. */
static gboolean check_family(Mustache *templates, const char *name, GError **error)
{
    Overrides *overrides = mustache_loader_data(templates);
    if (overrides->folder && !overrides->checked)
        overrides_check(overrides->folder, load, overrides->faults);
    overrides->checked = TRUE;
    const GError *fault = overrides->faults[families_find(name)];
    return error_propagate(error, fault ? g_error_copy(fault) : NULL);
}

char *templates_render(Mustache *templates, const char *name, const cJSON *model, GError **error)
{
    static const char *const markup[] = {".html", ".xml", ".svg", NULL};
    const char *ending = strrchr(name, '.');
    Escape escape = text_choice(ending, markup) >= 0 ? ESCAPE_HTML
                    : g_strcmp0(ending, ".md") == 0  ? ESCAPE_MARKDOWN
                                                     : ESCAPE_NONE;
    return check_family(templates, name, error)
               ? mustache_render(templates, name, model, escape, error)
               : NULL;
}

gboolean templates_check(Mustache *templates, GError **error)
{
    for (const BuiltinTemplate *builtin = builtin_templates; builtin->name; builtin++)
        if (!check_family(templates, builtin->name, error) ||
            !mustache_check(templates, builtin->name, error))
            return FALSE;
    return TRUE;
}

typedef struct {
    const char *folder;
    GChecksum *hash;
} Hashing;

static char *load_and_hash(const char *name, char **place, gpointer data, GError **error)
{
    const Hashing *hashing = data;
    char *text = load(name, place, (char *)hashing->folder, error);
    if (text)
        g_checksum_update(hashing->hash, (const guchar *)text, (gssize)strlen(text) + 1);
    return text;
}

char *templates_hash(const char *folder, const char *prefix)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    Hashing hashing = {folder, hash};
    g_autoptr(Mustache) engine = mustache_new(load_and_hash, &hashing);
    for (const BuiltinTemplate *builtin = builtin_templates; builtin->name; builtin++)
        if (g_str_has_prefix(builtin->name, prefix))
            mustache_check(engine, builtin->name, NULL); /* rendering reports any mistake */
    return g_strdup(g_checksum_get_string(hash));
}
