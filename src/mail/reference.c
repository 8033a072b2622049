#include "mail/reference.h"

#include "base/list.h"
#include "base/pattern.h"
#include "model/commit.h"
#include "model/project.h"

#include <string.h>

#define REFERENCES_MAX 100

static void reference_free(Reference *reference)
{
    g_free(reference->target);
    g_free(reference->sentence);
    g_free(reference);
}

/* Returns the PR or commit that a URL or a word names, or NULL. */
static char *change_of(const char *spelling, const char *repository)
{
    static Pattern pull = PATTERN("(?i)^(?:(?:https?://[^/]+/)?([\\w.-]+/[\\w.-]+)(?:/pull/|#)|"
                                  "#|gh-|pr[ /]?|pull request )(\\d{1,9})\\b");
    static Pattern commit = PATTERN("(?i)(?:^|/commit/)([0-9a-f]{7,40})\\b");
    g_autoptr(Match) match = pattern_match(&pull, spelling);
    if (!match) {
        g_autofree char *sha = pattern_capture(&commit, spelling, 1);
        return sha ? g_ascii_strdown(sha, -1) : NULL;
    }
    g_autofree char *named = pattern_group(match, 1);
    gboolean elsewhere = project_is_other_repository(repository, named);
    return g_strdup_printf("#%d", elsewhere ? 0 : (int)pattern_number(match, 2));
}

typedef struct {
    GPtrArray *references;
    const char *repository;
} Reader;

/* Writes "#" for a reference, and "_" for anything else that would confuse the rules. */
static void replace_reference(const Match *match, GString *out, gpointer data)
{
    const Reader *reader = data;
    g_autofree char *spelling = pattern_group(match, 1);
    char *build = NULL, *target = NULL;
    if (spelling && reader->references->len < REFERENCES_MAX) {
        build = commit_build_key(spelling);
        target = build ? build : change_of(spelling, reader->repository);
    }
    if (target) {
        Reference *reference = g_new(Reference, 1);
        *reference = (Reference){target, build != NULL, NULL};
        g_ptr_array_add(reader->references, reference);
    }
    g_string_append_c(out, target ? '#' : '_');
}

GPtrArray *reference_list(const char *text, const char *repository)
{
    // clang-format off
    static Pattern spelling = PATTERN(
        "(?i)(?:\\b(?:the |commits? |PRs? ?|pull request |revision )){0,3}"
        "(?:\\[[^][\\n]{0,200}+](?=\\(http))?[(<`]?"
        "(https?://[^\\s<>()\\[\\]`]*[\\w/]|"
        "(?:(?<![\\w.-])[\\w.-]++/[\\w.-]++)?#\\d++\\b(?! +0x)|" /* but no frame of a stack */
        "(?<=[a-z] )gh-\\d++\\b|"
        "(?<![\\w/-])gh-\\d++\\b(?!(?:, ?gh-\\d++)*:)|" /* a leading "gh-1:" is an issue */
        "\\b(?:pr[ /]?|pull request )\\d++\\b|\\b[0-9a-f]{7,40}\\b)[)>`]?|[#@]|"
        "(?:(?!http)[a-z])++" PATTERN_SKIP);
    /* A link that stands alone belongs to the sentence before it. */
    static Pattern sentence_end = PATTERN("(?m)(?:[.!?;]\\s|\\n\\n)\\s*+(?![-*] #|#\\W*$)");
    static Pattern earlier_items = PATTERN("(?:#(?:,? and|,? or|,| &)?\\s+)+@");
    // clang-format on
    Reader reader = {list_new(reference_free), repository};
    g_autofree char *marked =
        pattern_replace_with(&spelling, text ? text : "", replace_reference, &reader);
    if (reader.references->len == 0)
        return reader.references;
    Reference **next = (Reference **)reader.references->pdata;
    g_autoptr(GPtrArray) sentences = pattern_split(&sentence_end, marked);
    EACH (char, sentence, sentences) {
        for (char *mark = sentence; (mark = strchr(mark, '#')); mark++) {
            *mark = '@';
            (*next++)->sentence = pattern_replace(&earlier_items, sentence, "@");
            *mark = '#';
        }
    }
    return reader.references;
}
