#include "judge/terms.h"

#include "base/list.h"
#include "base/pattern.h"
#include "model/llvm_tree.h"

#include <string.h>

#define WORD_MIN_BYTES 3
#define WORD_MAX_BYTES 64
#define SYMBOL_MIN_BYTES 8 /* in a log's lines, which are full of short names */
#define SHORT_SYMBOL_MIN_BYTES 4
#define SOURCES_READ 40
#define MESSAGE_READ_BYTES 1000

static void add_term(GPtrArray *terms, const char *text, GStringChunk *strings)
{
    char *term = g_string_chunk_insert_const(strings, text);
    if (!g_ptr_array_find(terms, term, NULL))
        g_ptr_array_add(terms, term);
}

static gpointer list_empty_words(G_GNUC_UNUSED gpointer data)
{
    static const char *const words[] = {
        "add",     "all",  "and",  "are",  "change", "compiler", "cpp", "fix",    "for",    "from",
        "include", "into", "lib",  "make", "new",    "nfc",      "not", "remove", "source", "src",
        "support", "test", "that", "the",  "this",   "unittest", "use", "was",    "when",   "with",
    };
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        g_hash_table_add(set, (gpointer)words[i]);
    return set;
}

static void add_word(GPtrArray *words, const char *start, gsize length, GStringChunk *strings)
{
    static GOnce empty_words = G_ONCE_INIT;
    if (length < WORD_MIN_BYTES || length >= WORD_MAX_BYTES)
        return;
    char word[WORD_MAX_BYTES];
    for (gsize i = 0; i < length; i++)
        word[i] = g_ascii_tolower(start[i]);
    gboolean is_plural =
        length > WORD_MIN_BYTES && word[length - 1] == 's' && word[length - 2] != 's';
    word[length - is_plural] = '\0';
    if (word[strspn(word, G_CSET_DIGITS)] && !llvm_is_project(word) &&
        !g_hash_table_contains(g_once(&empty_words, list_empty_words, NULL), word))
        add_term(words, word, strings);
}

/* "X86ISelLowering" has parts that start at "X86", "I", "Sel" and "Lowering". */
static gboolean starts_part(const char *at)
{
    return g_ascii_isupper(*at) ? !g_ascii_isupper(at[-1]) || g_ascii_islower(at[1])
                                : g_ascii_islower(*at) && g_ascii_isdigit(at[-1]);
}

/* Adds each run of letters and digits, its parts in camel case, and each two parts in a row, so
 * that "MemProfiler" meets "mem-profiler" and "memprofiler". */
static void add_words(GPtrArray *words, const char *text, gsize length, GStringChunk *strings)
{
    const char *run = text, *part = text, *previous = text;
    for (const char *at = text; at <= text + length; at++) {
        gboolean ends_run = at == text + length || !g_ascii_isalnum(*at);
        if (!ends_run && (at == run || !starts_part(at)))
            continue;
        add_word(words, part, at - part, strings);
        if (previous != part)
            add_word(words, previous, at - previous, strings);
        if (ends_run && run != previous)
            add_word(words, run, at - run, strings);
        previous = part;
        part = at;
        if (ends_run)
            run = part = previous = at + 1;
    }
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static gsize without_extension(const char *path)
{
    const char *dot = strrchr(file_name(path), '.');
    return dot ? (gsize)(dot - path) : strlen(path);
}

/* Moves `*at` to the next letter or digit. Returns the length of the run there, or 0 at the end. */
static gsize next_run(const char **at, gboolean with_underscores)
{
    while (**at && !g_ascii_isalnum(**at))
        ++*at;
    const char *end = *at;
    while (g_ascii_isalnum(*end) || (with_underscores && *end == '_'))
        end++;
    return end - *at;
}

/* Adds each run of letters and digits as one word. */
static void add_whole_words(GPtrArray *words, const char *text, GStringChunk *strings)
{
    for (gsize length; (length = next_run(&text, FALSE)); text += length)
        add_word(words, text, length, strings);
}

/* A symbol has a capital or an underscore inside, which no ordinary word has. */
static gboolean is_symbol(const char *name, gsize length)
{
    gboolean has_mark = FALSE, has_small_letter = FALSE;
    for (gsize i = 0; i < length; i++) {
        has_mark |= i > 0 && (g_ascii_isupper(name[i]) || name[i] == '_');
        has_small_letter |= g_ascii_islower(name[i]);
    }
    return has_mark && has_small_letter;
}

/* A short symbol may instead be written as code: `fold`, fold() or Value::fold. */
static void add_symbols(GPtrArray *symbols, const char *text, gsize least, GStringChunk *strings)
{
    const char *at = text;
    for (gsize length; (length = next_run(&at, TRUE)); at += length) {
        gboolean is_code =
            least < SYMBOL_MIN_BYTES &&
            (strncmp(at + length, "()", 2) == 0 || (at > text && (at[-1] == '`' || at[-1] == ':')));
        g_autofree char *name =
            length >= least && (is_code || is_symbol(at, length)) ? g_strndup(at, length) : NULL;
        if (name && !llvm_is_common_symbol(name))
            add_term(symbols, name, strings);
    }
}

static void add_tags(ChangeTerms *terms, const char *tags, const char *title, GStringChunk *strings)
{
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    add_whole_words(terms->tags, tags, strings);
    add_words(terms->tag_parts, tags, strlen(tags), strings);
    add_whole_words(whole, title, strings);
    EACH (char, word, whole)
        g_ptr_array_remove(terms->tag_parts, word);
}

static void add_file(ChangeTerms *terms, const char *path, GStringChunk *strings)
{
    const char *below_project = strchrnul(path, '/');
    g_autofree char *project = g_strndup(path, below_project - path);
    add_term(terms->projects, project, strings);
    if (terms->sources->len == SOURCES_READ || llvm_below_tests(path) || llvm_is_docs(path))
        return;
    g_autofree char *folder = g_strndup(path, file_name(path) - path);
    add_term(terms->sources, path, strings);
    add_term(terms->folders, folder, strings);
    add_words(terms->path_words, below_project, without_extension(below_project), strings);
    add_symbols(terms->symbols, file_name(path), SHORT_SYMBOL_MIN_BYTES, strings);
    terms->changes_code = terms->changes_code || llvm_is_code(path);
}

static GPtrArray *both_of(const GPtrArray *first, const GPtrArray *second)
{
    GPtrArray *all = g_ptr_array_copy((GPtrArray *)first, NULL, NULL);
    EACH (char, term, second)
        if (!g_ptr_array_find(all, term, NULL))
            g_ptr_array_add(all, term);
    return all;
}

gboolean terms_only_formats(const char *title)
{
    /* clang-format is also a project, and whitespace and comments are what a lexer reads. */
    static Pattern claim = PATTERN(
        "(?i)\\bre-?(?:format|indent)(?:ted|ting|ed)?\\b"
        "|\\b(?:(?:re-?)?run|ran|apply|fix) (?:git[ -])?clang-format(?:ting)?(?: (?:on|over|to|in|for|after)\\b| *(?:$|[.(]))"
        "|(?:^|[]:] *)clang-format (?:[\\w/]+\\.\\w+|the|some|all)\\b"
        "|\\b(?:fix|remove|strip|trim|delete|drop|clean ?up) (?:(?:some|the|a|code|trailing|extra|stray) )*"
        "(?:white ?spaces?|formatting|indentation)(?: *(?:$|[.(])| (?:in|of|from) [\\w/]+\\.\\w)"
        "|\\btrailing white ?spaces? *(?:$|[.(])|\\b(?:white ?space|formatting|comments?)[ -](?:only|cleanups?)\\b"
        "|\\b(?:typos?|spelling|grammar) in (?:\\w+ ){0,2}comments?\\b|\\bcomment typos?\\b"
        "|\\b(?:fix|update|reword|clarify) (?:(?:an?|the|some|stale|outdated) )*comments? *(?:$|[.(])");
    return pattern_test(&claim, title);
}

gboolean terms_claims_no_effect(const char *title)
{
    static Pattern claim =
        PATTERN("(?i)(?<!non-|not )\\bNFCI?\\b|\\bno functional(?:ity)? changes?\\b");
    return pattern_test(&claim, title) || terms_only_formats(title);
}

ChangeTerms *terms_of_change(const Commit *commit, GStringChunk *strings)
{
    static Pattern tags = PATTERN("^((?:\\[[^]]*+] *+)++|[\\w/-]++:)");
    gboolean knows_files = commit_files_are_whole(commit->files);
    ChangeTerms *terms = g_new(ChangeTerms, 1);
    *terms = (ChangeTerms){
        .title_words = g_ptr_array_new(),
        .tags = g_ptr_array_new(),
        .tag_parts = g_ptr_array_new(),
        .path_words = g_ptr_array_new(),
        .symbols = g_ptr_array_new(),
        .sources = g_ptr_array_new(),
        .folders = g_ptr_array_new(),
        .projects = g_ptr_array_new(),
        .author = g_ptr_array_new(),
        .changes_code = !knows_files,
        .is_revert =
            g_str_has_prefix(commit->title, "Revert ") && !strstr(commit->title, "\"Revert "),
        .claims_no_effect = terms_claims_no_effect(commit->title),
    };
    add_words(terms->title_words, commit->title, strlen(commit->title), strings);
    g_autofree char *message = g_strndup(commit->message, MESSAGE_READ_BYTES);
    add_symbols(terms->symbols, commit->title, SHORT_SYMBOL_MIN_BYTES, strings);
    add_symbols(terms->symbols, message, SHORT_SYMBOL_MIN_BYTES, strings);
    EACH (const char, path, commit->files)
        if (strcmp(path, COMMIT_MORE_FILES) != 0)
            add_file(terms, path, strings);
    if (!knows_files)
        g_ptr_array_set_size(terms->projects, 0);
    g_autofree char *tagged = pattern_capture(&tags, commit->title, 1);
    if (tagged)
        add_tags(terms, tagged, commit->title, strings);
    if (tagged && !knows_files)
        add_words(terms->path_words, tagged, strlen(tagged), strings);
    if (commit->author)
        add_term(terms->author, commit->author, strings);
    terms->words = both_of(terms->title_words, terms->path_words);
    return terms;
}

void terms_change_free(ChangeTerms *terms)
{
    GPtrArray *lists[] = {terms->title_words, terms->path_words, terms->words,    terms->symbols,
                          terms->sources,     terms->folders,    terms->projects, terms->author,
                          terms->tags,        terms->tag_parts};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(terms);
}

/* The log's own path for the test is surer than one that is derived from the test's name. */
static const char *failing_path(const Cause *cause)
{
    const char *file = cause->outside_path ? cause->outside_path : cause->file;
    if (file && cause->test_file && strcmp(file_name(file), file_name(cause->test_file)) == 0)
        return file;
    return cause->test_file ? cause->test_file : cause->outside_path ? NULL : file;
}

static void read_path(FailureTerms *terms, const char *path, gboolean is_test,
                      GStringChunk *strings)
{
    static Pattern project_of = PATTERN("^(?|([^/:]++)/|.*?/([^/]++)/" LLVM_TEST_FOLDERS "/)");
    const char *test = llvm_below_tests(path);
    /* In a suite that is not known, only the path below the folder of tests is. */
    if (test || is_test)
        terms->test = g_string_chunk_insert_const(strings, test ? test : path);
    g_autofree char *project = test || !is_test ? pattern_capture(&project_of, path, 1) : NULL;
    terms->project = project ? g_string_chunk_insert_const(strings, project) : NULL;
    const char *name = file_name(path), *folders = terms->test ? terms->test : path;
    add_words(terms->name_words, name, without_extension(name), strings);
    add_words(terms->words, folders, without_extension(folders), strings);
    g_autofree char *folder = g_path_get_dirname(folders);
    if (terms->test)
        add_whole_words(terms->folders, folder, strings);
}

/* The first name that a build error quotes is what is wrong; later ones are its class or types. */
static void read_quoted(FailureTerms *terms, const char *summary, GStringChunk *strings)
{
    static Pattern quoted =
        PATTERN("(?:['`\"]|‘|symbol: )(?:(?:class|struct) )?(?:\\w++::)*+(\\w++)");
    g_autofree char *name = pattern_capture(&quoted, summary, 1);
    if (!name || llvm_is_common_symbol(name))
        return;
    add_term(terms->quoted, name, strings);
    add_term(terms->symbols, name, strings);
}

FailureTerms *terms_of_failure(const Cause *cause, GStringChunk *strings)
{
    FailureTerms *terms = g_new(FailureTerms, 1);
    *terms = (FailureTerms){.name_words = g_ptr_array_new(),
                            .words = g_ptr_array_new(),
                            .symbols = g_ptr_array_new(),
                            .folders = g_ptr_array_new(),
                            .quoted = g_ptr_array_new()};
    const char *path = failing_path(cause);
    if (path)
        read_path(terms, path, cause->test_file != NULL, strings);
    /* A unit test's suite names what it tests, and its case is mostly ordinary words. */
    if (cause->test && !strstr(cause->test, " :: ")) {
        add_words(terms->name_words, cause->test, strcspn(cause->test, "."), strings);
        add_words(terms->words, cause->test, strcspn(cause->test, "."), strings);
    }
    if (cause_is_build_error(cause))
        read_quoted(terms, cause->summary, strings);
    add_symbols(terms->symbols, cause->summary, SHORT_SYMBOL_MIN_BYTES, strings);
    EACH (const char, line, cause->excerpt)
        if (!path ||
            !strstr(line, file_name(path))) /* the test's own path has been read as words */
            add_symbols(terms->symbols, line, SYMBOL_MIN_BYTES, strings);
    return terms;
}

void terms_failure_free(FailureTerms *terms)
{
    g_ptr_array_unref(terms->name_words);
    g_ptr_array_unref(terms->words);
    g_ptr_array_unref(terms->symbols);
    g_ptr_array_unref(terms->folders);
    g_ptr_array_unref(terms->quoted);
    g_free(terms);
}
