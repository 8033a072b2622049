#include "template/parse.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"

#include <string.h>

#define DELIMITER_MAX_BYTES 16

typedef struct {
    const char *source;
    const char *at;
    int line; /* of `at` */
    char open[DELIMITER_MAX_BYTES + 1];
    char close[DELIMITER_MAX_BYTES + 1];
    GPtrArray *root;
    GPtrArray *sections; /* Tag *: those not yet closed */
} Parser;

static void tag_free(Tag *tag)
{
    g_free(tag->text);
    g_strfreev(tag->path);
    g_free(tag->indent);
    g_clear_pointer(&tag->children, g_ptr_array_unref);
    g_free(tag);
}

static Tag *open_section(const Parser *parser)
{
    return parser->sections->len ? parser->sections->pdata[parser->sections->len - 1] : NULL;
}

static Tag *add_tag(Parser *parser, TagType type, const char *text, gsize length)
{
    Tag *tag = g_new(Tag, 1);
    *tag = (Tag){
        .type = type, .line = parser->line, .text = g_strndup(text, length), .length = length};
    if (type != TAG_TEXT)
        tag->path = g_strsplit(strcmp(tag->text, ".") == 0 ? "" : tag->text, ".", -1);
    const Tag *section = open_section(parser);
    g_ptr_array_add(section ? section->children : parser->root, tag);
    return tag;
}

static void advance(Parser *parser, const char *to)
{
    for (; parser->at < to; parser->at++)
        parser->line += *parser->at == '\n';
}

static void take_text(Parser *parser, const char *end)
{
    if (end > parser->at)
        add_tag(parser, TAG_TEXT, parser->at, end - parser->at);
    advance(parser, end);
}

/* If only white space shares a line with the tag from *start to *end, widens both to that line. */
static gboolean widen_if_alone(const Parser *parser, const char **start, const char **end)
{
    const char *before = *start, *after = *end + strspn(*end, " \t");
    while (before > parser->at && (before[-1] == ' ' || before[-1] == '\t'))
        before--;
    after += after[0] == '\r' && after[1] == '\n';
    if ((before > parser->source && before[-1] != '\n') || (*after && *after != '\n'))
        return FALSE;
    *start = before;
    *end = after + (*after == '\n');
    return TRUE;
}

static gboolean set_delimiters(Parser *parser, const char *pair, GError **error)
{
    g_autoptr(GPtrArray) words = list_split(pair, " \t\r\n");
    if (words->len != 2 ||
        g_strlcpy(parser->open, words->pdata[0], sizeof parser->open) > DELIMITER_MAX_BYTES ||
        g_strlcpy(parser->close, words->pdata[1], sizeof parser->close) > DELIMITER_MAX_BYTES)
        return error_set(error, ERROR_CONFIG, "new delimiters must look like {{=<%% %%>=}}");
    return TRUE;
}

static gboolean begin_section(Parser *parser, TagType type, const char *name, GError **error)
{
    if (parser->sections->len >= LIMIT_TEMPLATE_DEPTH)
        return error_set(error, ERROR_CONFIG, "sections are nested deeper than the limit of %d",
                         LIMIT_TEMPLATE_DEPTH);
    Tag *section = add_tag(parser, type, name, strlen(name));
    section->children = list_new(tag_free);
    g_ptr_array_add(parser->sections, section);
    return TRUE;
}

static gboolean end_section(Parser *parser, const char *name, GError **error)
{
    const Tag *section = open_section(parser);
    if (!section)
        return error_set(error, ERROR_CONFIG, "{{/%s}} closes no section; remove it", name);
    if (strcmp(section->text, name) != 0)
        return error_set(error, ERROR_CONFIG,
                         "found {{/%s}}, but {{#%s}} from line %d is still open", name,
                         section->text, section->line);
    g_ptr_array_set_size(parser->sections, (int)parser->sections->len - 1);
    return TRUE;
}

static gboolean apply_tag(Parser *parser, char sigil, const char *name, const char *indent,
                          GError **error)
{
    if (sigil == '!')
        return TRUE;
    if (sigil == '=')
        return set_delimiters(parser, name, error);
    if (!*name || strpbrk(name, " \t\r\n"))
        return error_set(error, ERROR_CONFIG, "a tag needs one name, and then \"%s\"",
                         parser->close);
    if (sigil == '#' || sigil == '^')
        return begin_section(parser, sigil == '#' ? TAG_SECTION : TAG_INVERTED, name, error);
    if (sigil == '/')
        return end_section(parser, name, error);
    TagType type = sigil == '>' ? TAG_PARTIAL : sigil ? TAG_RAW : TAG_ESCAPED;
    add_tag(parser, type, name, strlen(name))->indent = g_strdup(indent);
    return TRUE;
}

static gboolean take_tag(Parser *parser, const char *start, GError **error)
{
    const char *inside = start + strlen(parser->open);
    char sigil = '\0';
    if (*inside && strchr("#^/!>&{=", *inside))
        sigil = *inside++;
    g_autofree char *closer = g_strconcat(sigil == '{'   ? "}"
                                          : sigil == '=' ? "="
                                                         : "",
                                          parser->close, NULL);
    const char *stop = strstr(inside, closer);
    if (!stop) {
        advance(parser, start);
        return error_set(error, ERROR_CONFIG, "a tag is never closed; add \"%s\"", closer);
    }
    const char *outer_start = start, *outer_end = stop + strlen(closer);
    if (sigil && strchr("#^/!>=", sigil))
        widen_if_alone(parser, &outer_start, &outer_end);
    take_text(parser, outer_start);
    g_autofree char *name = g_strstrip(g_strndup(inside, stop - inside));
    g_autofree char *indent = g_strndup(outer_start, start - outer_start);
    if (!apply_tag(parser, sigil, name, indent, error))
        return FALSE;
    advance(parser, outer_end);
    return TRUE;
}

GPtrArray *parse_template(const char *source, const char *place, GError **error)
{
    g_autoptr(GPtrArray) root = list_new(tag_free);
    g_autoptr(GPtrArray) sections = g_ptr_array_new();
    Parser parser = {source, source, 1, "{{", "}}", root, sections};
    for (const char *start; (start = strstr(parser.at, parser.open));) {
        if (!take_tag(&parser, start, error)) {
            g_prefix_error(error, "%s:%d: ", place, parser.line);
            return NULL;
        }
    }
    take_text(&parser, parser.at + strlen(parser.at));
    const Tag *unclosed = open_section(&parser);
    if (!unclosed)
        return g_steal_pointer(&root);
    error_set(error, ERROR_CONFIG, "%s:%d: {{#%s}} is never closed; add {{/%s}}", place,
              unclosed->line, unclosed->text, unclosed->text);
    return NULL;
}
