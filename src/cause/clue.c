#include "cause/clue.h"

#include "base/list.h"
#include "base/text.h"
#include "cause/path.h"
#include "cause/signature.h"

#include <string.h>

#define EXCERPT_LINE_CHARS 240

Clue *clue_new(CauseKind kind, Rank rank)
{
    Clue *clue = g_new0(Clue, 1);
    clue->cause = cause_new(kind);
    clue->rank = rank;
    return clue;
}

void clue_free(Clue *clue)
{
    g_clear_pointer(&clue->cause, cause_free);
    g_free(clue->key);
    g_free(clue);
}

void clue_say(Clue *clue, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_replace(&clue->cause->summary, path_shorten_all(g_strstrip(text)));
}

void clue_place(Clue *clue, const char *path, gint64 line)
{
    g_autofree char *file = path_portable(line_unindented(path));
    /* "<stdin>" and "YAML" are no files. */
    gboolean is_file = *file && *file != '<' && strpbrk(path, "./\\");
    text_replace(&clue->cause->file, is_file ? g_steal_pointer(&file) : NULL);
    clue->cause->line = is_file && line > 0 && line <= G_MAXINT ? (int)line : 0;
}

void clue_key_words(Clue *clue, const char *text)
{
    text_replace(&clue->key, signature_words(text));
}

void clue_quote_text(Clue *clue, const char *text)
{
    if (clue->cause->excerpt->len >= CLUE_EXCERPT_LINES || !*text || line_is_caret(text))
        return;
    g_autofree char *shortened = path_shorten_all(text);
    g_autofree char *cut = text_truncate(shortened, EXCERPT_LINE_CHARS);
    list_add_string_once(clue->cause->excerpt, cut);
}

void clue_quote(Clue *clue, const Block *block, int index)
{
    clue_quote_text(clue, block_text(block, index));
}

void clue_quote_paragraph(Clue *clue, const Block *block, int from, int count)
{
    for (int i = from; i < from + count; i++) {
        const Line *line = block_line(block, i);
        if (line->role == LINE_COMMAND || (i > from && line->after_blank))
            break;
        clue_quote(clue, block, i);
    }
}

void clue_keep_better(Clue **best, Clue *clue)
{
    if (!clue || (*best && (*best)->rank >= clue->rank)) {
        g_clear_pointer(&clue, clue_free);
        return;
    }
    g_clear_pointer(best, clue_free);
    *best = clue;
}
