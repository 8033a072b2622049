#include "cause/signature.h"

#include "base/text.h"
#include "cause/path.h"
#include "cause/suite.h"

#include <string.h>

#define WORD_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"
#define SHORTEST_HASH 6

static gboolean is_incidental(const char *word)
{
    gsize length = strlen(word);
    /* Pipermail writes "@" as " at ". */
    if (g_ascii_isdigit(*word) || strcmp(word, "at") == 0 || strcmp(word, "exe") == 0)
        return TRUE;
    /* A macro around assert expands NULL, and each compiler does so in its own way. */
    if (strcmp(word, "NULL") == 0 || strcmp(word, "__null") == 0)
        return TRUE;
    /* SelectionDAG numbers its nodes "t12". */
    if (*word == 't' && length > 1 && strspn(word + 1, G_CSET_DIGITS) == length - 1)
        return TRUE;
    return length >= SHORTEST_HASH && strspn(word, G_CSET_DIGITS "abcdefABCDEF") == length &&
           strpbrk(word, G_CSET_DIGITS);
}

static void append_words(GString *words, const char *text)
{
    for (const char *at = text; *(at += strcspn(at, WORD_CHARACTERS));) {
        g_autofree char *word = g_strndup(at, strspn(at, WORD_CHARACTERS));
        if (!is_incidental(word))
            g_string_append_printf(words, "%s%s", words->len ? " " : "", word);
        at += strlen(word);
    }
}

char *signature_words(const char *text)
{
    GString *words = g_string_new(NULL);
    g_auto(GStrv) tokens = g_strsplit_set(text, " \t@", -1);
    for (char **token = tokens; *token; token++)
        if (!line_has_any(*token, WORDS("/tmp/", "\\Temp\\")))
            append_words(words, path_name(*token));
    /* Windows spells "No such file" in lower case. */
    return g_string_free(g_string_ascii_down(words), FALSE);
}

/* "Foo.cpp" for Foo.cpp.o and Foo.cpp.obj, "llc" for llc.exe. */
static char *name_target(const char *target)
{
    char *name = g_strdup(path_name(target));
    char *extension = strrchr(name, '.');
    if (extension && g_strv_contains(WORDS(".o", ".obj", ".exe"), extension))
        *extension = '\0';
    return name;
}

static char *name_subject(const Cause *cause, const Block *block)
{
    if (cause->test)
        return suite_identity(cause->test);
    return block->target ? name_target(block->target) : NULL;
}

/* `text` as it would come out of pipermail, except that " at " goes back to "@". */
static char *flatten(const char *text)
{
    GString *flat = g_string_new(NULL);
    for (const char *at = text; *at; at++)
        if ((*at & 0xC0) != 0x80)
            g_string_append_c(flat, (guchar)*at < 0x80 ? *at : '?');
    g_string_replace(flat, " at ", "@", 0);
    return g_string_free(flat, FALSE);
}

/* Shells, lit and each system's tools have their own words around a test's missing file. */
static gboolean lacks_file(const Cause *cause)
{
    return cause->test && (cause->line == 0 || line_after(cause->summary, "FileNotFoundError")) &&
           line_has_any(cause->summary, WORDS("o such file or directory", "cannot find the file"));
}

void signature_assign(Clue *clue, const Block *block)
{
    Cause *cause = clue->cause;
    /* Two builders' guesses seldom agree in words, so the test alone stands for them. */
    if (clue->rank <= RANK_GUESS && cause->test)
        text_replace(&clue->key, g_strdup(clue->silent_death ? "" : "guess"));
    if (!clue->key && lacks_file(cause))
        clue->key = g_strdup("no such file");
    if (!clue->key && cause->line > 0)
        clue->key = g_strdup_printf("%s:%d", cause->file, cause->line);
    if (!clue->key) {
        g_autofree char *words = signature_words(cause->summary);
        clue->key = g_strjoin(" ", words, cause->file, NULL);
    }
    g_autofree char *subject = clue->anywhere ? NULL : name_subject(cause, block);
    /* It is one failure with the bare crash that other builders' shells do report. */
    CauseKind kind = clue->silent_death && cause->test ? KIND_CRASH : cause->kind;
    g_autofree char *whole = g_strjoin("\n", cause_kind_names[kind], clue->key, subject, NULL);
    text_replace(&cause->signature, flatten(whole));

    /* A target does not count: "check-all" fails for every reason there is. */
    gboolean names_test = cause->test && !suite_is_shard(cause->test);
    if (cause->kind == KIND_UNKNOWN || clue->rank <= RANK_GUESS ||
        !(names_test || cause->file || clue->anywhere))
        cause->generic = TRUE;
}
