#include "template/mustache.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "template/parse.h"
#include "template/wrap.h"

#include <string.h>

typedef struct {
    char *place;
    GPtrArray *tags;
    gboolean checked;
} Template;

struct Mustache {
    MustacheLoader loader;
    gpointer data;
    GDestroyNotify free_data;
    GHashTable *templates; /* indent and name to Template */
};

typedef struct Scope {
    const cJSON *value;
    const struct Scope *outer;
} Scope;

typedef struct {
    Mustache *engine;
    Escape escape;
    GString *out;
    const Template *file;
    int depth;
    gint64 steps_left;
    const cJSON *uncounted; /* the model, until its size has been added to the steps */
} Rendering;

static void template_free(Template *file)
{
    g_free(file->place);
    g_ptr_array_unref(file->tags);
    g_free(file);
}

Mustache *mustache_new(MustacheLoader loader, gpointer data)
{
    return mustache_new_full(loader, data, NULL);
}

Mustache *mustache_new_full(MustacheLoader loader, gpointer data, GDestroyNotify free_data)
{
    Mustache *engine = g_new(Mustache, 1);
    *engine = (Mustache){
        loader, data, free_data,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)template_free)};
    return engine;
}

gpointer mustache_loader_data(const Mustache *engine)
{
    return engine->data;
}

void mustache_free(Mustache *engine)
{
    g_hash_table_unref(engine->templates);
    if (engine->free_data)
        engine->free_data(engine->data);
    g_free(engine);
}

/* Returns NULL past the size limit, which an indented partial that includes itself would reach. */
static char *indent_lines(const char *source, const char *indent)
{
    g_autoptr(GString) indented = g_string_new(NULL);
    for (const char *line = source, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end == '\n';
        g_string_append(indented, indent);
        g_string_append_len(indented, line, end - line);
        if (indented->len > 2 * LIMIT_CONFIG_BYTES)
            return NULL;
    }
    return g_string_free(g_steal_pointer(&indented), FALSE);
}

static Template *load(Mustache *engine, const char *name, const char *indent, GError **error)
{
    g_autofree char *key = g_strconcat(indent, name, NULL);
    Template *file = g_hash_table_lookup(engine->templates, key);
    if (file)
        return file;
    g_autofree char *place = NULL;
    GError *cause = NULL;
    g_autofree char *source = engine->loader(name, &place, engine->data, &cause);
    g_autofree char *indented = cause ? NULL : indent_lines(source ? source : "", indent);
    if (!cause && !indented)
        error_set(&cause, ERROR_CONFIG, "%s: past the size limit once it is indented", place);
    GPtrArray *tags = cause ? NULL : parse_template(indented, place, &cause);
    if (!error_propagate(error, cause))
        return NULL;
    file = g_new(Template, 1);
    *file = (Template){g_steal_pointer(&place), tags, FALSE};
    g_hash_table_insert(engine->templates, g_steal_pointer(&key), file);
    return file;
}

static const cJSON *member(const cJSON *value, const char *name)
{
    /* Most keys differ in their first letter, which spares cJSON's strcmp on each of them. */
    for (const cJSON *item = cJSON_IsObject(value) ? value->child : NULL; item; item = item->next)
        if (*item->string == *name && strcmp(item->string, name) == 0)
            return item;
    return NULL;
}

static const cJSON *look_up(const Scope *scope, char **path)
{
    if (!*path)
        return scope->value;
    const cJSON *value = NULL;
    for (; scope && !value; scope = scope->outer)
        value = member(scope->value, *path);
    while (value && *++path)
        value = member(value, *path);
    return value;
}

static gboolean is_true(const cJSON *value)
{
    if (!value)
        return FALSE;
    if (cJSON_IsArray(value))
        return value->child != NULL;
    if (cJSON_IsString(value))
        return *value->valuestring != '\0';
    return cJSON_IsNumber(value) ? value->valuedouble != 0
                                 : cJSON_IsTrue(value) || cJSON_IsObject(value);
}

static void append_html(GString *out, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    while (*text) {
        gsize plain = strcspn(text, special);
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (*text)
            g_string_append(out, entities[strchr(special, *text++) - special]);
    }
}

static gboolean is_markdown(const char *text, const char *at, const char *after_digits)
{
    if (*at == '_') /* inside a word it is a letter */
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (at == text && strchr("-+=", *at))
        return TRUE;
    if (*at == '#') /* "#123" starts no heading */
        return !g_ascii_isdigit(at[1]);
    if (at > text && at == after_digits && strchr(".)", *at))
        return at[1] == ' ' || !at[1];
    return strchr("\\`*[]|~$", *at) != NULL;
}

static void append_markdown(GString *out, const char *text)
{
    const char *after_digits = text + strspn(text, G_CSET_DIGITS);
    for (const char *at = text; *at; at++) {
        if (strchr("<>&", *at)) { /* older Markdowns know no backslash for these */
            append_html(out, (char[]){*at, '\0'});
            continue;
        }
        if (is_markdown(text, at, after_digits))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

static void interpolate(GString *out, const cJSON *value, Escape escape)
{
    if (cJSON_IsString(value) && escape == ESCAPE_HTML)
        append_html(out, value->valuestring);
    else if (cJSON_IsString(value) && escape == ESCAPE_MARKDOWN)
        append_markdown(out, value->valuestring);
    else if (cJSON_IsString(value))
        g_string_append(out, value->valuestring);
    else if (cJSON_IsNumber(value) && value->valuedouble == value->valueint)
        g_string_append_printf(out, "%d", value->valueint);
    else if (cJSON_IsNumber(value))
        g_string_append_printf(out, "%.15g", value->valuedouble);
    else if (cJSON_IsBool(value))
        g_string_append(out, cJSON_IsTrue(value) ? "true" : "false");
}

static gboolean render_tags(Rendering *rendering, const GPtrArray *tags, const Scope *scope,
                            GError **error);

static gboolean render_section(Rendering *rendering, const Tag *tag, const Scope *scope,
                               GError **error)
{
    const cJSON *value = look_up(scope, tag->path), *item;
    if (!value && tag->type != TAG_INVERTED && wrap_is_layout(tag->text)) {
        gsize start = rendering->out->len;
        if (!render_tags(rendering, tag->children, scope, error))
            return FALSE;
        wrap_apply(rendering->out, start, tag->text);
        return TRUE;
    }
    if (tag->type == TAG_INVERTED)
        return is_true(value) || render_tags(rendering, tag->children, scope, error);
    if (!cJSON_IsArray(value))
        return !is_true(value) ||
               render_tags(rendering, tag->children, &(Scope){value, scope}, error);
    cJSON_ArrayForEach (item, value)
        if (!render_tags(rendering, tag->children, &(Scope){item, scope}, error))
            return FALSE;
    return TRUE;
}

static gboolean render_partial(Rendering *rendering, const Tag *tag, const Scope *scope,
                               GError **error)
{
    const Template *parent = rendering->file;
    rendering->file = load(rendering->engine, tag->text, tag->indent, error);
    if (!rendering->file)
        g_prefix_error(error, "%s:%d: ", parent->place, tag->line);
    gboolean done = rendering->file && render_tags(rendering, rendering->file->tags, scope, error);
    rendering->file = parent;
    return done;
}

static gint64 count_values(const cJSON *value)
{
    gint64 count = 1;
    for (const cJSON *child = value->child; child; child = child->next)
        count += count_values(child);
    return count;
}

static gboolean take_steps(Rendering *rendering)
{
    rendering->steps_left -= rendering->depth; /* a name may be looked for at each level */
    if (rendering->steps_left < 0 && rendering->uncounted)
        rendering->steps_left +=
            LIMIT_TEMPLATE_STEPS_PER_VALUE * count_values(g_steal_pointer(&rendering->uncounted));
    return rendering->steps_left >= 0;
}

static gboolean within_limits(Rendering *rendering, const Tag *tag, GError **error)
{
    const char *excess =
        rendering->depth > LIMIT_TEMPLATE_DEPTH && (tag->children || tag->type == TAG_PARTIAL)
            ? "nesting of " G_STRINGIFY(LIMIT_TEMPLATE_DEPTH) "; does a partial include itself?"
        : !take_steps(rendering)                            ? "work; do its loops multiply?"
        : rendering->out->len > LIMIT_TEMPLATE_OUTPUT_BYTES ? "output; do its loops multiply?"
                                                            : NULL;
    return !excess || error_set(error, ERROR_CONFIG, "%s:%d: the template is past the limit on %s",
                                rendering->file->place, tag->line, excess);
}

static gboolean render_tags(Rendering *rendering, const GPtrArray *tags, const Scope *scope,
                            GError **error)
{
    gboolean done = TRUE;
    rendering->depth++;
    EACH (const Tag, tag, tags) {
        if (!within_limits(rendering, tag, error))
            return FALSE;
        if (tag->type == TAG_TEXT)
            g_string_append_len(rendering->out, tag->text, (gssize)tag->length);
        else if (tag->type == TAG_ESCAPED || tag->type == TAG_RAW)
            interpolate(rendering->out, look_up(scope, tag->path),
                        tag->type == TAG_RAW ? ESCAPE_NONE : rendering->escape);
        else if (tag->type == TAG_PARTIAL)
            done = render_partial(rendering, tag, scope, error);
        else
            done = render_section(rendering, tag, scope, error);
        if (!done)
            return FALSE;
    }
    rendering->depth--;
    return TRUE;
}

char *mustache_render(Mustache *engine, const char *name, const cJSON *model, Escape escape,
                      GError **error)
{
    g_autoptr(GString) out = g_string_sized_new(16 * KIB);
    Rendering rendering = {
        engine, escape, out, load(engine, name, "", error), 0, LIMIT_TEMPLATE_STEPS, model};
    if (!rendering.file ||
        !render_tags(&rendering, rendering.file->tags, &(Scope){model, NULL}, error))
        return NULL;
    return g_string_free(g_steal_pointer(&out), FALSE);
}

static gboolean check_tags(Mustache *engine, const Template *file, const GPtrArray *tags,
                           GError **error)
{
    EACH (const Tag, tag, tags) {
        if (tag->children && !check_tags(engine, file, tag->children, error))
            return FALSE;
        if (tag->type == TAG_PARTIAL && !mustache_check(engine, tag->text, error)) {
            g_prefix_error(error, "%s:%d: ", file->place, tag->line);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean mustache_check(Mustache *engine, const char *name, GError **error)
{
    Template *file = load(engine, name, "", error);
    if (!file || file->checked)
        return file != NULL;
    file->checked = TRUE;
    return check_tags(engine, file, file->tags, error);
}
