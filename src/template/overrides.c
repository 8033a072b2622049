#include "template/overrides.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "template/builtin.h"
#include "template/parse.h"
#include "template/wrap.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *name;
    char *place;
    GPtrArray *tree; /* Tag *; NULL if the template is broken */
    GPtrArray *tags; /* Tag *: all of the tree's but text, in order */
    gboolean used_by[FAMILY_COUNT];
} UsedTemplate;

static void used_template_free(UsedTemplate *file)
{
    g_free(file->name);
    g_free(file->place);
    g_clear_pointer(&file->tree, g_ptr_array_unref);
    g_ptr_array_unref(file->tags);
    g_free(file);
}

static void flatten(const GPtrArray *tree, GPtrArray *tags)
{
    EACH (Tag, tag, tree) {
        if (tag->type != TAG_TEXT)
            g_ptr_array_add(tags, tag);
        if (tag->children)
            flatten(tag->children, tags);
    }
}

static UsedTemplate *find_or_load(GPtrArray *files, const char *name, const char *folder,
                                  MustacheLoader loader)
{
    EACH (UsedTemplate, file, files)
        if (g_str_equal(file->name, name))
            return file;
    UsedTemplate *file = g_new(UsedTemplate, 1);
    *file = (UsedTemplate){.name = g_strdup(name), .tags = g_ptr_array_new()};
    g_autofree char *source = loader(name, &file->place, (char *)folder, NULL);
    file->tree = source ? parse_template(source, file->place, NULL) : NULL;
    if (file->tree)
        flatten(file->tree, file->tags);
    g_ptr_array_add(files, file);
    return file;
}

/* UsedTemplate *: those with a built-in name, and all that they include. */
static GPtrArray *load_used(const char *folder, MustacheLoader loader)
{
    GPtrArray *files = list_new(used_template_free);
    for (const BuiltinTemplate *builtin = builtin_templates; builtin->name; builtin++) {
        FamilyId family = families_find(builtin->name);
        GQueue names = G_QUEUE_INIT;
        for (const char *name = builtin->name; name; name = g_queue_pop_head(&names)) {
            UsedTemplate *file = find_or_load(files, name, folder, loader);
            if (file->used_by[family])
                continue;
            file->used_by[family] = TRUE;
            EACH (const Tag, tag, file->tags)
                if (tag->type == TAG_PARTIAL)
                    g_queue_push_tail(&names, tag->text);
        }
    }
    return files;
}

static gboolean is_variable(const Tag *tag)
{
    return tag->type != TAG_PARTIAL && !(tag->type == TAG_SECTION && wrap_is_layout(tag->text));
}

/* A partial that several families include may use the variables of each. The site's pages hold the
 * digest's models. */
static gboolean sees(const UsedTemplate *file, FamilyId family)
{
    return file->used_by[family] || (family == FAMILY_DIGEST && file->used_by[FAMILY_SITE]);
}

static GPtrArray *variables_of(FamilyId family, const GPtrArray *builtins)
{
    GPtrArray *variables = list_split(families[family].variables, " ");
    EACH (const UsedTemplate, file, builtins)
        EACH (const Tag, tag, file->tags)
            for (char **name = tag->path; file->used_by[family] && is_variable(tag) && *name;
                 name++)
                list_add_string_once(variables, *name);
    return variables;
}

static gboolean check_variables(const UsedTemplate *file, GPtrArray *const *variables,
                                GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (FamilyId family = 0; family < FAMILY_COUNT; family++)
        if (sees(file, family))
            g_ptr_array_extend(known, variables[family], NULL, NULL);
    g_ptr_array_add(known, NULL);
    const char *const *choices = (const char *const *)known->pdata;
    EACH (const Tag, tag, file->tags) {
        for (char **name = tag->path; is_variable(tag) && *name; name++) {
            if (g_strv_contains(choices, *name))
                continue;
            const char *closest = text_closest(*name, choices);
            g_autofree char *advice = closest ? g_strdup_printf("did you mean \"%s\"?", closest)
                                              : g_strdup("see docs/templates.md");
            return error_set(error, ERROR_CONFIG, "%s:%d: this template has no variable \"%s\"; %s",
                             file->place, tag->line, *name, advice);
        }
    }
    return TRUE;
}

/* Backups have other endings than templates do, and notes are named like README.md. */
static gboolean looks_like_template(const char *name)
{
    const char *ending = strrchr(name, '.');
    if (!ending || name + strcspn(name, G_CSET_a_2_z) >= ending ||
        g_ascii_strncasecmp(name, "readme", strlen("readme")) == 0)
        return FALSE;
    for (const BuiltinTemplate *builtin = builtin_templates; builtin->name; builtin++)
        if (g_str_has_suffix(builtin->name, ending))
            return TRUE;
    return FALSE;
}

/* TRUE if the file exists and is new to `seen`. Links give one file several paths. */
static gboolean add_file(GHashTable *seen, const char *path)
{
    char *real = realpath(path, NULL);
    return real && g_hash_table_add(seen, real);
}

/* Faults each template below `folder` that is not in `seen`. `prefix` is the folder's path below
 * the top one, and so tells the family. */
static void find_unused(const char *folder, const char *prefix, GHashTable *seen, GError **faults)
{
    g_autoptr(GDir) dir = add_file(seen, folder) ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (*name == '.')
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *below = g_strconcat(prefix, name, "/", NULL);
        GError **fault = &faults[families_find(below)];
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            find_unused(path, below, seen, faults);
        else if (!*fault && looks_like_template(name) && add_file(seen, path))
            error_set(fault, ERROR_CONFIG,
                      "%s: no built-in template has this name, and no template in use includes it; "
                      "rename it or move it out of the folder",
                      path);
    }
}

static void check_all_used(const char *folder, const GPtrArray *files, GError **faults)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    EACH (const UsedTemplate, file, files) {
        if (!file->tree) /* there is no telling what it includes */
            return;
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        add_file(seen, path);
    }
    find_unused(folder, "", seen, faults);
}

void overrides_check(const char *folder, MustacheLoader loader, GError *faults[FAMILY_COUNT])
{
    g_autoptr(GPtrArray) builtins = load_used(NULL, loader);
    g_autoptr(GPtrArray) files = load_used(folder, loader);
    g_autoptr(GPtrArray) variables = list_new(g_ptr_array_unref);
    for (FamilyId family = 0; family < FAMILY_COUNT; family++)
        g_ptr_array_add(variables, variables_of(family, builtins));
    EACH (const UsedTemplate, file, files)
        for (FamilyId family = 0; family < FAMILY_COUNT; family++)
            if (file->used_by[family] && !faults[family])
                check_variables(file, (GPtrArray **)variables->pdata, &faults[family]);
    check_all_used(folder, files, faults);
}
