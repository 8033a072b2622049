#include "base/html.h"

#include "base/text.h"

#include <libxml/HTMLparser.h>
#include <string.h>

/* For each name, libxml2 searches the open elements, the tag's attributes or all names so far. With
 * these limits, its work is linear. */
#define DEPTH_MAX 256
#define NAMES_MAX 500 /* different names of elements, attributes and entities */

/* The parser's events are used directly, because a tree would take many times the page's size. */
typedef struct {
    htmlParserCtxt *parser;
    const char *unread;
    GString *text;
    GStrvBuilder *links;
    int depth;        /* open elements */
    int hidden;       /* those among them whose text is left out */
    int preformatted; /* those that keep their white space */
    gboolean shows_targets;
    char *target;     /* of the open link, if it is to be shown */
    gsize link_start; /* where that link's text starts */
} HtmlReader;

static HtmlReader *reader_of(void *parser)
{
    return ((htmlParserCtxt *)parser)->_private;
}

static gboolean ends_with_any(const GString *text, const char *characters)
{
    return text->len == 0 || strchr(characters, text->str[text->len - 1]);
}

/* `step` is 1 at the start of the element and -1 at its end. */
static void cross_tag(HtmlReader *reader, const char *name, int step)
{
    static const char *const hidden[] = {"style", "script", "title", "blockquote", NULL};
    static const char *const blocks[] = {"div", "li", "tr", "h1", "h2", "h3", "pre", NULL};
    static const char *const paragraphs[] = {"p", "hr", "blockquote", NULL};
    reader->depth += step;
    reader->hidden += text_choice(name, hidden) >= 0 ? step : 0;
    reader->preformatted += g_str_equal(name, "pre") ? step : 0;
    if (text_choice(name, paragraphs) >= 0 || (step > 0 && g_str_equal(name, "br")) ||
        (text_choice(name, blocks) >= 0 && !ends_with_any(reader->text, "\n")))
        g_string_append_c(reader->text, '\n');
}

static void on_start(void *parser, const xmlChar *name, const xmlChar **attributes)
{
    HtmlReader *reader = reader_of(parser);
    cross_tag(reader, (const char *)name, 1);
    for (const char **pair = (const char **)attributes; pair && pair[0]; pair += 2) {
        if (!pair[1] || !g_str_equal(pair[0], "href"))
            continue;
        g_strv_builder_add(reader->links, pair[1]);
        if (reader->shows_targets && !reader->hidden && g_str_equal(name, "a")) {
            text_replace(&reader->target, text_one_line(pair[1]));
            reader->link_start = reader->text->len;
        }
    }
    if (reader->depth > DEPTH_MAX)
        xmlStopParser(parser);
}

static void on_end(void *parser, const xmlChar *name)
{
    HtmlReader *reader = reader_of(parser);
    g_autofree char *target = g_str_equal(name, "a") ? g_steal_pointer(&reader->target) : NULL;
    if (target && !strstr(reader->text->str + reader->link_start, target))
        g_string_append_printf(reader->text, " <%s>", target);
    cross_tag(reader, (const char *)name, -1);
}

static void on_text(void *parser, const xmlChar *text, int length)
{
    HtmlReader *reader = reader_of(parser);
    for (int i = 0; i < length && !reader->hidden; i++) {
        if (reader->preformatted || !g_ascii_isspace(text[i]))
            g_string_append_c(reader->text, (char)text[i]);
        else if (!ends_with_any(reader->text, " \n"))
            g_string_append_c(reader->text, ' ');
    }
}

/* The parser has no event inside a tag, so the limit on names is kept by ending its input. */
static int on_read(void *data, char *buffer, int size)
{
    HtmlReader *reader = data;
    if (xmlDictSize(reader->parser->dict) > NAMES_MAX)
        return 0;
    gsize length = strnlen(reader->unread, size);
    memcpy(buffer, reader->unread, length);
    reader->unread += length;
    return (int)length;
}

static HtmlReader parse(const char *html, gboolean shows_targets)
{
    /* libxml2 would drop only the first byte of a terminal escape in a log. */
    g_autofree char *clean = text_clean(html, -1);
    htmlParserCtxt *parser = htmlNewParserCtxt();
    HtmlReader reader = {.parser = parser,
                         .unread = clean,
                         .text = g_string_new(NULL),
                         .links = g_strv_builder_new(),
                         .shows_targets = shows_targets};
    *parser->sax = (htmlSAXHandler){.startElement = on_start,
                                    .endElement = on_end,
                                    .characters = on_text,
                                    .ignorableWhitespace = on_text};
    parser->_private = &reader;
    htmlCtxtReadIO(parser, on_read, NULL, &reader, NULL, "UTF-8",
                   HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                       HTML_PARSE_IGNORE_ENC);
    htmlFreeParserCtxt(parser);
    g_clear_pointer(&reader.target, g_free);
    return reader;
}

static char *text_of(HtmlReader reader)
{
    g_strv_builder_unref(reader.links);
    return g_string_free(reader.text, FALSE);
}

char *html_to_text(const char *html)
{
    return text_of(parse(html, FALSE));
}

char *html_to_text_with_links(const char *html)
{
    return text_of(parse(html, TRUE));
}

GStrv html_links(const char *html)
{
    HtmlReader reader = parse(html, FALSE);
    g_string_free(reader.text, TRUE);
    g_autoptr(GStrvBuilder) links = reader.links;
    return g_strv_builder_end(links);
}
