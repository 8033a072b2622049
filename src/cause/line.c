#include "cause/line.h"

#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

/* The margin is measured on this many lines at the start of a log. */
#define MARGIN_LINES 20
#define MARGIN " \t>"

const char *line_unindented(const char *text)
{
    return text + strspn(text, " \t");
}

const char *line_after(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (*text != *prefix)
            return NULL;
    return text;
}

gboolean line_starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (*text == **prefixes && line_after(text, *prefixes))
            return TRUE;
    return FALSE;
}

gboolean line_has_any(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(text, *parts))
            return TRUE;
    return FALSE;
}

gboolean line_is_caret(const char *text)
{
    return !text[strspn(text, " \t|~^")] && strchr(text, '^');
}

gboolean line_is_trace(const LogLine *line)
{
    const char *command = line->framed ? NULL : line_after(line->text, "+ ");
    return command && *command != ' ';
}

gboolean line_is_progress(const char *text)
{
    /* LLVM's builders put the elapsed time in front: "12.345 [10/4/86] Building". */
    text += strspn(text, G_CSET_DIGITS ". ");
    if (*text != '[')
        return FALSE;
    gsize length = strspn(++text, G_CSET_DIGITS " ,/%");
    return text[length] == ']' && (memchr(text, '/', length) || memchr(text, '%', length));
}

/* gcc, clang and rustc quote source as "  12 | source" and "     | ^". */
static gboolean has_gutter(const char *text)
{
    const char *bar = text + strspn(text, G_CSET_DIGITS " ");
    return bar > text && bar[-1] == ' ' && bar[0] == '|';
}

/* Buildbot lists a step's environment above its output. */
static gboolean is_variable(const char *text)
{
    const char *name = line_after(text, "  ");
    return name && g_ascii_isalpha(*name) &&
           name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '=';
}

/* The first severity decides, since an error's text may well hold the word "warning". */
static gboolean is_remark(const char *text)
{
    if (line_starts_with_any(text, WORDS("-- ", "warning: ", "note: ", "INFO: ", "# note: ")))
        return TRUE;
    for (const char *colon = text; (colon = strchr(colon, ':'));) {
        if (*++colon != ' ')
            continue;
        colon++;
        if (line_starts_with_any(colon, WORDS("warning:", "warning C", "warning LNK",
                                              "note:", "remark:", "Warning:")))
            return TRUE;
        /* Autoconf, CMake and distutils build these files only to see whether that works. */
        if (line_starts_with_any(colon, WORDS("error", "fatal", "Assertion", "undefined")))
            return line_has_any(text,
                                WORDS("conftest.c", "_configtest.", "CMakeTmp/", "CMakeScratch/"));
    }
    return FALSE;
}

/* The name of a test that passed may have any words. Pipermail turns a tick into "?". */
static gboolean has_passed(const char *text)
{
    return line_starts_with_any(line_unindented(text), WORDS("PASS", "XFAIL", "--- PASS", "ok ",
                                                             "[+] ", "✓", "✔", "? ")) ||
           g_str_has_suffix(text, ". ok") || strstr(text, " PASSED");
}

static LineRole role_of(const char *text)
{
    if (line_starts_with_any(
            text, WORDS("+ ", "++ ", "$ ", "# executed command: ", "# .---", "# `-", "# command ",
                        " argv: ", " in dir ", "Running: ", "LINK: command ", "LINK Pass ",
                        "FileCheck command line", "0.\tProgram arguments: ", "GTEST_OUTPUT=")) ||
        is_variable(text))
        return LINE_COMMAND;
    if (has_gutter(text) || line_is_caret(text) || line_after(text, "[  DEATH   ]"))
        return LINE_QUOTED;
    return is_remark(text) || has_passed(text) ? LINE_REMARK : LINE_OUTPUT;
}

/* Copies the next line, blank or not, and returns its length. A lone CR also ends a line, because
 * progress meters redraw with it. */
static gsize take_line(LineReader *reader)
{
    const char *start = reader->at, *stop = start;
    gboolean plain = TRUE;
    for (; stop < reader->end; stop++) {
        if (G_LIKELY(*stop >= ' ' && *stop <= '~'))
            continue;
        if (*stop == '\n' || *stop == '\r')
            break;
        plain = plain && *stop == '\t';
    }
    gsize length = MIN((gsize)(stop - start), LIMIT_LINE_BYTES);
    while (stop < reader->end && *stop == '\r')
        stop++;
    gboolean has_newline = stop < reader->end && *stop == '\n';
    reader->at = stop + has_newline;
    reader->newlines += has_newline;

    reader->red = !plain &&
                  (memmem(start, length, "31m", 3) || memmem(start, length, "[31;", 4) ||
                   memmem(start, length, "[91m", 4)) &&
                  memchr(start, '\033', length);
    g_autofree char *clean = plain ? NULL : text_clean(start, (gssize)length);
    if (clean) {
        /* Cleaning can make the text longer, so cut it again between two characters. */
        length = MIN(strlen(clean), LIMIT_LINE_BYTES);
        while (length > 0 && (clean[length] & 0xC0) == 0x80)
            length--;
        start = clean;
    }
    while (length > 0 && (start[length - 1] == ' ' || start[length - 1] == '\t'))
        length--;
    memcpy(reader->text, start, length);
    reader->text[length] = '\0';
    return length;
}

/* MSBuild puts its node's number before a tool's line, and the project behind it. */
static const char *unwrap_msbuild(char *text, gsize length)
{
    gboolean is_wrapped = length > 0 && text[length - 1] == ']' && g_str_has_suffix(text, "proj]");
    char *project = is_wrapped ? g_strrstr(text, " [") : NULL;
    if (!project)
        return text;
    *project = '\0';
    const char *node = line_unindented(text), *end = node + strspn(node, G_CSET_DIGITS);
    return end > node && *end == '>' ? end + 1 : text;
}

#define MAX_DATE_BYTES 32

#define DATE                                                                                       \
    "(?:\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]|(?:\\w{3},? )?(?:\\w{3} ++\\d\\d?|\\d\\d? \\w{3} \\d{4}) )"
#define TIME DATE "?\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d++)?(?:Z|[+-]\\d\\d:?\\d\\d| GMT| UTC)?"

/* For speed, this spares most lines the pattern. */
static gboolean may_have_time(const char *text)
{
    const char *colon = memchr(text, ':', strnlen(text, MAX_DATE_BYTES));
    const char *unit =
        *text == '[' || *text == '#' ? text + 1 + strspn(text + 1, G_CSET_DIGITS " ") : "";
    return *unit == '.' || *unit == 's' ||
           (colon && colon > text && g_ascii_isdigit(colon[-1]) && g_ascii_isdigit(colon[1]));
}

static const char *skip_time(const char *text)
{
    /* The last two forms are the seconds since the start, of a package builder and of Docker. */
    static Pattern stamp =
        PATTERN("^(?:[ >]*+(?:" TIME ":?|\\[" TIME "\\]:?|\\[ *+\\d++(?:s|\\.\\d++s?)\\]"
                "|#\\d++ \\d++\\.\\d++)(?: |$)){1,3}");
    g_autoptr(Match) match = may_have_time(text) ? pattern_match(&stamp, text) : NULL;
    return match ? match->end : text;
}

void line_reader_init(LineReader *reader, const char *log, gsize length)
{
    *reader = (LineReader){.at = log, .end = log + length, .margin = LIMIT_LINE_BYTES};
    for (int i = 0; i < MARGIN_LINES && reader->at < reader->end; i++) {
        take_line(reader);
        const char *text = skip_time(reader->text);
        if (text[strspn(text, MARGIN)])
            reader->margin = MIN(reader->margin, strspn(text, MARGIN));
    }
    reader->at = log;
    reader->newlines = 0;
}

/* Whether tools print `text` only in the first column, so that anything before it is margin. */
static gboolean belongs_in_first_column(const char *text)
{
    return line_starts_with_any(
        text, WORDS("FAILED: ", "******************** TEST '", "CMake Error", "[ RUN      ] "));
}

/* Returns the length of the time stamp and margin of the current line. */
static gsize measure_prefix(LineReader *reader)
{
    const char *text = skip_time(reader->text);
    gsize width = strspn(text, MARGIN);
    if (text[width] && (width < reader->margin ||
                        (width > reader->margin && belongs_in_first_column(text + width))))
        reader->margin = width;
    return (gsize)(text - reader->text) + MIN(width, reader->margin);
}

gboolean line_read(LineReader *reader, LogLine *line)
{
    *line = (LogLine){0};
    while (reader->at < reader->end) {
        line->number = reader->newlines + 1;
        gsize length = take_line(reader), prefix = measure_prefix(reader);
        char *text = reader->text + prefix;
        const char *inner = line_after(text, "# |");
        line->framed = inner != NULL;
        line->red = reader->red;
        line->text = inner ? inner + (*inner == ' ') : unwrap_msbuild(text, length - prefix);
        if (*line->text) {
            line->role = role_of(line->text);
            return TRUE;
        }
        line->after_blank = TRUE;
    }
    return FALSE;
}
