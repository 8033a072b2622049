#include "cause/signature.h"

#include "base/pattern.h"
#include "base/text.h"
#include "cause/path.h"
#include "cause/test_name.h"

#include <string.h>

#define WORD_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

static gboolean varies_by_builder(const char *word)
{
    static Pattern varying =
        PATTERN("^(?:\\d.*|exe"
                "|(?=.*\\d)[0-9A-Fa-f]{6,}" /* a hash */
                "|at"                       /* Pipermail writes "@" as " at " */
                "|NULL|__null"              /* compilers expand NULL differently inside a macro */
                "|t\\d+)$");                /* SelectionDAG numbers its nodes "t12" */
    return pattern_test(&varying, word);
}

static void append_words(GString *words, const char *text)
{
    for (const char *at = text; *(at += strcspn(at, WORD_CHARACTERS));) {
        g_autofree char *word = g_strndup(at, strspn(at, WORD_CHARACTERS));
        if (!varies_by_builder(word))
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

void signature_set_key(Candidate *candidate, const char *text)
{
    text_replace(&candidate->key, signature_words(text));
}

/* Returns "Foo.cpp" for Foo.cpp.o and Foo.cpp.obj, and "llc" for llc.exe. */
static char *name_target(const char *target)
{
    char *name = g_strdup(path_name(target));
    char *extension = strrchr(name, '.');
    if (extension && g_strv_contains(WORDS(".o", ".obj", ".exe"), extension))
        *extension = '\0';
    return name;
}

static char *name_subject(const Cause *cause, const LogBlock *block)
{
    if (cause->test)
        return test_name_identity(cause->test);
    return block->target ? name_target(block->target) : NULL;
}

/* Pipermail writes "?" for other characters than ASCII and " at " for "@". This gives its copy of a
 * text and the original the same form. */
static char *fold_like_pipermail(const char *text)
{
    GString *flat = g_string_new(NULL);
    for (const char *at = text; *at; at++)
        if ((*at & 0xC0) != 0x80)
            g_string_append_c(flat, (guchar)*at < 0x80 ? *at : '?');
    g_string_replace(flat, " at ", "@", 0);
    return g_string_free(flat, FALSE);
}

/* Shells, lit and each system's tools report a test's missing file in different words. */
static gboolean lacks_file(const Cause *cause)
{
    return cause->test && (cause->line == 0 || line_after(cause->summary, "FileNotFoundError")) &&
           line_has_any(cause->summary, WORDS("o such file or directory", "cannot find the file"));
}

void signature_assign(Candidate *candidate)
{
    Cause *cause = candidate->cause;
    /* Guesses on two builders seldom have the same words, so only the test identifies them. */
    if (candidate->rank <= RANK_GUESS && cause->test)
        text_replace(&candidate->key, g_strdup(candidate->silent_crash ? "" : "guess"));
    if (!candidate->key && lacks_file(cause))
        candidate->key = g_strdup("no such file");
    if (!candidate->key && cause->line > 0 &&
        (candidate->rank > RANK_GUESS || candidate->key_suffices))
        candidate->key = g_strdup_printf("%s:%d", cause->file, cause->line);
    if (!candidate->key) {
        /* An unknown tool may put a date, a unit or a made-up name anywhere. */
        static Pattern varying = PATTERN(
            "(?<![^\\s'\"(=])(?:[^\\s'\"(=]*?(?:\\d|[Tt]e?mp(?!la))[^\\s'\")]*+(?: [a-z]++\\b)?"
            "|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec|[AP]M)\\b)");
        gboolean is_unknown_tool = !cause->test && candidate->rank <= RANK_MESSAGE;
        g_autofree char *steady = is_unknown_tool && !candidate->shows_nothing
                                      ? pattern_replace(&varying, cause->summary, "")
                                      : NULL;
        g_autofree char *words = signature_words(steady ? steady : cause->summary);
        candidate->key = g_strjoin(" ", words, cause->file, NULL);
    }
    g_autofree char *subject =
        candidate->key_suffices ? NULL : name_subject(cause, candidate->block);
    /* Other builders' shells report the same fault as a crash. */
    CauseKind kind = candidate->silent_crash && cause->test ? KIND_CRASH : cause->kind;
    /* Nothing gave this message a kind, and another builder's target may show it to be a build's.
     */
    if (kind == KIND_UNKNOWN && !candidate->shows_nothing)
        kind = KIND_COMPILE;
    g_autofree char *whole = g_strjoin("\n", cause_kind_names[kind], candidate->key, subject, NULL);
    text_replace(&cause->signature, fold_like_pipermail(whole));

    /* A target does not count: "check-all" fails for every reason there is. */
    gboolean names_test = cause->test && !test_name_is_shard(cause->test);
    if (candidate->shows_nothing || candidate->rank <= RANK_GUESS ||
        !(names_test || cause->file || candidate->key_suffices))
        cause->generic = TRUE;
}
