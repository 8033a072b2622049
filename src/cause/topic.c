#include "cause/topic.h"

#include "base/pattern.h"
#include "cause/path.h"
#include "cause/symbol.h"

#include <string.h>

#define MAX_NOTE_LINES 16

/* Curly quotes are three bytes, or pipermail's question mark. */
#define QUOTE "(?:['?]|\\xE2\\x80.)"

/* Compilers blame the keyword, the condition's start, or its operator. A message of a word or two
 * may be on every assertion in the file. */
static char *key_assertion(const Cause *cause)
{
    static Pattern message =
        PATTERN("^(?:C2338: )?static.assert(?:ion)? failed(?: due to requirement '.+?')?"
                "(?:: | (?=\"))['\"]?(\\S++ \\S++ .+?)['\"]?$");
    g_autofree char *text = pattern_capture(&message, cause->summary, 1);
    return text ? g_strjoin(" ", cause->file, text, NULL) : NULL;
}

/* gcc blames the member in the header, clang and MSVC the constructor in the source file. */
static char *key_member_order(const Cause *cause)
{
    static Pattern member =
        PATTERN("(?<![A-Za-z0-9_])([A-Za-z0-9_]++)" QUOTE " will be initialized after");
    g_autofree char *name = pattern_capture(&member, cause->summary, 1);
    const char *file = path_name(cause->file);
    return name ? g_strdup_printf("%.*s order of %s", (int)strcspn(file, "."), file, name) : NULL;
}

/* Whether the call of `callee` in `source` goes on to another line before argument `number`. */
static gboolean breaks_before(const char *source, const char *callee, gint64 number)
{
    g_autofree char *opening = g_strconcat(callee, "(", NULL);
    const char *at = strstr(source, opening);
    if (!at)
        return TRUE;
    int depth = 0;
    for (at += strlen(opening); *at && number > 1 && depth >= 0; at++) {
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        number -= depth == 0 && *at == ',';
    }
    return depth >= 0 && !*at;
}

/* A function's name without its namespaces; NULL for a method, going by LLVM's capitals. */
static char *name_free_function(const char *declaration)
{
    static Pattern lower_scopes = PATTERN("^(?:[a-z]\\w*+::)*+(\\w++)$");
    g_autofree char *name = symbol_name(declaration);
    return pattern_capture(&lower_scopes, name, 1);
}

/* For a bad argument of a free function without overloads, gcc blames the argument and clang the
 * function's name. */
static char *key_argument(const Cause *cause, const Block *block, int index)
{
    static Pattern gcc_note =
        PATTERN(": note: ++(?:initializing|in passing) argument (\\d++) of " QUOTE "(.+)");
    static Pattern clang_error = PATTERN("^no matching function for call to '(\\w++)'$");
    static Pattern clang_note =
        PATTERN(": note: candidate function not viable: no known conversion .* for (\\d++)\\w\\w ");
    int note = block_find(block, index + 1, MAX_NOTE_LINES, WORDS(": note: ", ": error: "));
    const char *text = block_text(block, note);
    if (block_line(block, index + 1)->role != LINE_QUOTED || !strstr(text, " argument"))
        return NULL;
    g_autofree char *callee = pattern_capture(&clang_error, cause->summary, 1);
    g_autoptr(GMatchInfo) match = pattern_match(callee ? &clang_note : &gcc_note, text);
    if (!match)
        return NULL;
    if (callee) {
        /* gcc names no function if the parameter is an object of a class. */
        static Pattern by_value = PATTERN(" to '(?:\\w++::|[A-Z])[^']*+(?<![*&])'");
        if (pattern_test(&by_value, text))
            return NULL;
        int next = block_find(block, note + 1, MAX_NOTE_LINES, WORDS(": note: ", ": error: "));
        if (strstr(block_text(block, next), ": note: candidate"))
            return NULL;
    } else {
        g_autofree char *declaration = pattern_group(match, 2);
        callee = name_free_function(declaration);
    }
    gint64 number = pattern_number(match, 1);
    if (!callee || !breaks_before(block_text(block, index + 1), callee, number))
        return NULL;
    return g_strdup_printf("%s argument %" G_GINT64_FORMAT " of %s", cause->file, number, callee);
}

char *topic_key(const Cause *cause, const Block *block, int index)
{
    if (!cause->file)
        return NULL;
    if (line_has_any(cause->summary, WORDS("static assertion failed", "static_assert failed")))
        return key_assertion(cause);
    if (strstr(cause->summary, " will be initialized after"))
        return key_member_order(cause);
    return key_argument(cause, block, index);
}
